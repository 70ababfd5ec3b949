package io.tidemark.rollup.ids;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.memory.BudgetedCache;
import io.tidemark.memory.CacheKind;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.IdStore.IdRun;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;

/**
 * Caches the Bloom filters of runs, for all sites, as far as there is room.
 *
 * <p>A filter is never evicted to make room for another. Every write consults all filters of its site, so evicted ones
 * would be read again and again. Instead, a site that finds the cache nearly full folds its own filters. Two filters of
 * half the size cause far fewer reads than one whole filter and one run without any.
 */
public final class BloomFilters {
    private static final Duration IDLE_EXPIRY = Duration.ofMinutes(10);

    /** The size of the filter of a run that has a million hashes, which few exceed. */
    private static final long MAX_FILTER_BYTES = 3_000_000;

    /**
     * A folded filter is read again in full once this share of the cache is free. The margin keeps memory that is only
     * free for a moment from causing reads and folds in turn.
     */
    private static final double FREE_SHARE_TO_UNFOLD = 1 / 3.0;

    /**
     * The first fold costs less than the second. And a merged run is consulted only for its share of the ids, so its
     * false positives matter less.
     */
    private static final Comparator<Map.Entry<IdRun, BloomFilter>> FOLDING_ORDER =
            Comparator.<Map.Entry<IdRun, BloomFilter>>comparingInt(
                            entry -> entry.getValue().folds())
                    .thenComparing(entry -> !entry.getKey().isMerged());

    private final BudgetedCache<Key, BloomFilter> loaded;

    private record Key(long siteId, String epoch, IdRun run) {
        Key(SiteChange change, IdRun run) {
            this(change.site().id(), change.epoch(), run);
        }
    }

    public BloomFilters(MemoryBudget budget, long maxBytes) {
        this.loaded = new BudgetedCache<>(
                budget,
                CacheKind.EVENT_IDS,
                maxBytes,
                BloomFilter::memoryBytes,
                Caffeine.newBuilder().expireAfterAccess(IDLE_EXPIRY));
    }

    /** The filters of all the runs of a site, except those for which there is no room. */
    Map<IdRun, BloomFilter> of(Collection<IdRun> runs, SiteChange change) {
        Map<IdRun, BloomFilter> filters = new HashMap<>();
        runs.forEach(run -> filters.compute(run, (same, absent) -> loaded.get(new Key(change, run))));
        // An unmerged run may contain any id, so its filter is worth the most.
        Iterator<IdRun> missing = runs.stream()
                .filter(run -> !filters.containsKey(run))
                .sorted(Comparator.comparing(IdRun::isMerged))
                .iterator();
        // Room is made even if nothing is missing here, so that other sites find some.
        while (makeRoom(filters, change) && missing.hasNext()) {
            load(missing.next(), filters, change);
        }
        unfoldOneIfRoom(filters, change);
        return filters;
    }

    /** Frees the filter of a run that no longer exists. */
    void forget(IdRun run, SiteChange change) {
        loaded.remove(new Key(change, run));
    }

    /** Folds a site's filters until another one would fit, and returns whether it does. */
    private boolean makeRoom(Map<IdRun, BloomFilter> filters, SiteChange change) {
        while (freeBytes() < MAX_FILTER_BYTES) {
            Optional<Map.Entry<IdRun, BloomFilter>> next = filters.entrySet().stream()
                    .filter(entry -> entry.getValue().canFold())
                    .min(FOLDING_ORDER);
            if (next.isEmpty()) {
                return false;
            }
            put(next.get().getKey(), next.get().getValue().folded(), filters, change);
        }
        return true;
    }

    /** Only one, so that no write has to wait long. */
    private void unfoldOneIfRoom(Map<IdRun, BloomFilter> filters, SiteChange change) {
        filters.entrySet().stream()
                .filter(entry -> entry.getValue().folds() > 0)
                .max(FOLDING_ORDER)
                .filter(entry -> freeBytes() > MAX_FILTER_BYTES + FREE_SHARE_TO_UNFOLD * loaded.currentLimit())
                .ifPresent(entry -> load(entry.getKey(), filters, change));
    }

    private void load(IdRun run, Map<IdRun, BloomFilter> filters, SiteChange change) {
        put(run, BloomFilter.ofStored(change.tables().ids().filter(run)), filters, change);
    }

    private void put(IdRun run, BloomFilter filter, Map<IdRun, BloomFilter> filters, SiteChange change) {
        filters.put(run, filter);
        loaded.put(new Key(change, run), filter);
    }

    private long freeBytes() {
        return loaded.currentLimit() - loaded.bytes();
    }
}
