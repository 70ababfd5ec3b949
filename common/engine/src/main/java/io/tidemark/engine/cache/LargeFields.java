package io.tidemark.engine.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.engine.scan.cache.SiteDictionary;
import java.time.Duration;

/**
 * Remembers the fields whose values a query could not hold in memory, so that the next query need not find that out
 * again. Nothing stored tells how many values a field has over a range. Thread-safe.
 */
public final class LargeFields {
    private static final int MAX_FIELDS = 10_000;

    /** The query may have been short of memory only because of others, so the field is tried again after this time. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    /** The fewest events that a range has had when it had too many values. */
    private final Cache<Key, Long> eventsByField = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_FIELDS)
            .expireAfterWrite(LIFETIME)
            .build();

    private record Key(long siteId, String field) {}

    /** Records that a range with this many events had too many values of the field. */
    public void add(long siteId, String field, long events) {
        eventsByField.asMap().merge(new Key(siteId, SiteDictionary.sourceOf(field)), events, Math::min);
    }

    /** The number of events from which a range probably has too many values, or {@link Long#MAX_VALUE}. */
    public long threshold(long siteId, String field) {
        Long events = eventsByField.getIfPresent(new Key(siteId, SiteDictionary.sourceOf(field)));
        return events == null ? Long.MAX_VALUE : events / 2;
    }
}
