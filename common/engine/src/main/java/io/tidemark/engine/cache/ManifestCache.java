package io.tidemark.engine.cache;

import io.tidemark.memory.BudgetedCache;
import io.tidemark.memory.CacheKind;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.site.Site;
import io.tidemark.storage.catalog.Manifest;
import java.util.function.UnaryOperator;

/** Remembers each site's latest manifest, so that the next read has to fetch only the days that have changed. */
public final class ManifestCache {
    /** Manifests take at most one part in this many of the memory budget. */
    private static final int BUDGET_DIVISOR = 8;

    private final BudgetedCache<Long, Manifest> manifestsBySiteId;

    public ManifestCache(MemoryBudget budget) {
        manifestsBySiteId = new BudgetedCache<>(
                budget, CacheKind.MANIFESTS, budget.capacity() / BUDGET_DIVISOR, Manifest::memoryBytes);
    }

    /** The manifest that was last seen, which may be out of date, or an empty one. */
    public Manifest lastKnown(Site site) {
        Manifest known = manifestsBySiteId.get(site.id());
        return known == null ? Manifest.empty("", site.calendar()) : known;
    }

    public void forget(Site site) {
        manifestsBySiteId.remove(site.id());
    }

    /** Remembers {@code current}, unless it is no different from the manifest that {@link #lastKnown} gave. */
    public void update(Site site, Manifest known, Manifest current) {
        if (current.revision() != known.revision() || !current.epoch().equals(known.epoch())) {
            manifestsBySiteId.put(site.id(), current);
        }
    }

    /**
     * Reads and remembers the current manifest, for a caller that holds the site's lock and so needs no snapshot.
     *
     * @param read is given the last known manifest, and returns the current one
     */
    public Manifest refresh(Site site, UnaryOperator<Manifest> read) {
        Manifest known = lastKnown(site);
        Manifest current = read.apply(known);
        update(site, known, current);
        return current;
    }
}
