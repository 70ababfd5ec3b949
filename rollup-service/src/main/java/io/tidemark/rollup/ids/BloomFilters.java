package io.tidemark.rollup.ids;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.common.store.IdStore.Run;
import io.tidemark.common.store.SiteLock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The Bloom filters that a worker has room for, of all sites. None is dropped for another: every write asks all of its
 * site's filters, so they would be read again and again, which costs far more than doing without.
 */
public final class BloomFilters {
    private static final Duration UNUSED = Duration.ofMinutes(10);

    private final long room;
    private final Cache<Key, long[]> loaded;

    private record Key(long siteId, String epoch, Run run) {}

    public BloomFilters(long room) {
        this.room = room;
        this.loaded = Caffeine.newBuilder()
                .executor(Runnable::run)
                .expireAfterAccess(UNUSED)
                .maximumWeight(Long.MAX_VALUE)
                .<Key, long[]>weigher((key, words) -> Long.BYTES * words.length)
                .build();
    }

    /** Null if there is no room. Half is kept for unmerged runs, whose filters spare a read for every id. */
    long @Nullable [] of(Run run, SiteLock lock) {
        Key key = new Key(lock.site().id(), lock.epoch(), run);
        long[] filter = loaded.getIfPresent(key);
        if (filter == null && taken() < (run.isMerged() ? room / 2 : room)) {
            filter = lock.ids().filter(run);
            loaded.put(key, filter);
        }
        return filter;
    }

    private long taken() {
        loaded.cleanUp();
        return loaded.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }
}
