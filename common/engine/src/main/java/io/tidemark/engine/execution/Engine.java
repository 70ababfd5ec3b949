package io.tidemark.engine.execution;

import io.tidemark.engine.cache.LargeFields;
import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.cache.ResultCache;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.model.site.Site;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.read.ReadStore;
import io.tidemark.storage.read.StoreSnapshot;

/**
 * The entry point of the query engine. It owns what requests share: the store, the caches and the scan threads. It holds
 * nothing that a restart would lose, so any number of engines can read one store.
 *
 * <p>A request {@linkplain #open opens} a snapshot of its site, and runs aggregations with that snapshot's {@linkplain
 * SiteSnapshot#executor executor}. Both block, so they must not be called on an event loop.
 *
 * @param <S> the type of the store's snapshots
 */
public final class Engine<S extends StoreSnapshot> {
    private final ReadStore<S> store;
    private final ManifestCache manifests;
    private final EngineCaches caches;
    private final ResultCache results;
    private final ScanThreadPool scanThreads;
    private final LargeFields largeFields = new LargeFields();

    public Engine(ReadStore<S> store, ManifestCache manifests, EngineCaches caches, ScanThreadPool scanThreads) {
        this.store = store;
        this.manifests = manifests;
        this.caches = caches;
        this.results = new ResultCache(caches);
        this.scanThreads = scanThreads;
    }

    /** Opens a snapshot of a site as it is now. Closing the snapshot does not close the budget. */
    public TypedSnapshot<S> open(Site site, QueryBudget budget) {
        // Taken before the snapshot begins, so that the known manifest cannot be newer than the snapshot.
        Manifest known = manifests.lastKnown(site);
        S stored = store.openSnapshot(site, known, budget.remaining());
        try {
            manifests.update(site, known, stored.manifest());
            return new TypedSnapshot<>(this, site, stored, budget);
        } catch (RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    EngineCaches caches() {
        return caches;
    }

    ResultCache results() {
        return results;
    }

    LargeFields largeFields() {
        return largeFields;
    }

    ScanThreadPool scanThreads() {
        return scanThreads;
    }
}
