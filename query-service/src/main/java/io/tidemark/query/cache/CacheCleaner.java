package io.tidemark.query.cache;

import static io.tidemark.storage.postgres.SqlSession.await;

import io.quarkus.scheduler.Scheduled;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.execution.Engine;
import io.tidemark.engine.execution.QueryBudget;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.memory.MemoryPriority;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.site.Site;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.RevisionStore;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Removes what is no longer stored from the caches. The replica that erases events or deletes a site does so before it
 * answers. Nothing notifies the other replicas, nor any replica of an expiry, so each also sweeps its disk cache
 * regularly. The methods block.
 */
@Singleton
public class CacheCleaner {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** A sweep is followed by a pause this many times as long, so that thousands of busy sites cost little. */
    private static final int PAUSE_FACTOR = 20;

    private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

    private final Engine<PostgresSnapshot> engine;
    private final EngineCaches caches;
    private final SiteDirectory sites;
    private final RevisionStore revisions;
    private final MemoryBudget memory;
    private volatile long nextSweepNanos = System.nanoTime();

    CacheCleaner(
            Engine<PostgresSnapshot> engine,
            EngineCaches caches,
            SiteDirectory sites,
            Database database,
            MemoryBudget memory) {
        this.engine = engine;
        this.caches = caches;
        this.sites = sites;
        this.revisions = new RevisionStore(database);
        this.memory = memory;
    }

    public void afterErasure(Site site) {
        caches.forgetSite(site.id());
        caches.disk().ifPresent(disk -> withManifest(site, manifest -> disk.purge(site.id(), manifest)));
    }

    public void afterDeletion(Site site) {
        caches.forgetSite(site.id());
        caches.disk().ifPresent(disk -> disk.removeSite(site.id()));
    }

    /** It waits for the start to finish, because it would take the warm-up's synthetic site for a deleted one. */
    @Scheduled(
            every = "5s",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void sweepWhenDue() {
        long startNanos = System.nanoTime();
        if (startNanos - nextSweepNanos < 0) {
            return;
        }
        try {
            caches.disk().ifPresent(this::sweep);
            long endNanos = System.nanoTime();
            nextSweepNanos = endNanos + Math.min(MAX_PAUSE.toNanos(), PAUSE_FACTOR * (endNanos - startNanos));
        } catch (ApiException outage) {
            // The readiness check reports the outage, and the next sweep catches up.
        }
    }

    /** It runs rarely, so that a process which merely restarts is unlikely to lose its files. */
    @Scheduled(every = "5m", delayed = "5m", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void deleteAbandoned() {
        caches.disk().ifPresent(DiskCache::deleteAbandoned);
    }

    private void sweep(DiskCache disk) {
        disk.trim();
        Set<Long> siteIds = disk.siteIds();
        Map<Long, Long> revisionsBySiteId = siteIds.isEmpty() ? Map.of() : revisions.revisionsOf(siteIds);
        for (long siteId : siteIds) {
            Long revision = revisionsBySiteId.get(siteId);
            if (revision == null) {
                caches.forgetSite(siteId);
                disk.removeSite(siteId);
            } else if (disk.needsSweep(siteId, revision)) {
                await(sites.byId(siteId))
                        .ifPresent(site -> withManifest(site, manifest -> disk.sweep(siteId, manifest)));
            }
        }
    }

    /** Does nothing if the manifest cannot be read. The site then still needs a sweep, and gets the next one. */
    private void withManifest(Site site, Consumer<Manifest> action) {
        Manifest manifest;
        var limits = new QueryBudget.Limits(memory, MemoryPriority.STORING, Long.MAX_VALUE, READ_TIMEOUT);
        try (QueryBudget budget = new QueryBudget(limits);
                SiteSnapshot snapshot = engine.open(site, budget)) {
            manifest = snapshot.manifest();
        } catch (ApiException | SupersededException unreadable) {
            return;
        }
        action.accept(manifest);
    }
}
