package io.tidemark.engine.execution;

import io.tidemark.engine.scan.cache.SiteDictionaries;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryScope;
import io.tidemark.storage.catalog.SupersededException;
import org.jspecify.annotations.Nullable;

/** The memory that a {@link SiteSnapshot} holds until it is closed: its reservations, and a pin on the site dictionary. */
final class SnapshotMemory implements AutoCloseable {
    private final SiteDictionaries dictionaries;
    private final long siteId;
    private final QueryBudget budget;
    private final MemoryScope reservations;

    /** Null until first use. An export or an erasure needs no dictionary, and would keep one pinned for a long time. */
    private SiteDictionaries.@Nullable Pin pin;

    SnapshotMemory(SiteDictionaries dictionaries, long siteId, QueryBudget budget) {
        this.dictionaries = dictionaries;
        this.siteId = siteId;
        this.budget = budget;
        this.reservations = new MemoryScope(budget);
    }

    MemoryScope account() {
        return reservations;
    }

    synchronized SiteDictionary dictionary() {
        if (pin == null) {
            // A dictionary may be evicted because earlier queries filled it. That is not this query's fault, so it is
            // cancelled with the exception that makes its caller retry, and then gets a new dictionary.
            pin = dictionaries.pin(siteId, () -> budget.cancel(new SupersededException()));
        }
        return pin.dictionary();
    }

    @Override
    public synchronized void close() {
        // The order matters. Unpinning moves the dictionary's growth from this request's account to the cache's. If the
        // reservations were released first, a waiting request could be granted those same bytes.
        if (pin != null) {
            pin.close(budget.wasShortOfMemory());
            pin = null;
        }
        reservations.close();
    }
}
