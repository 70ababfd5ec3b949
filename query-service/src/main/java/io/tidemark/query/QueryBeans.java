package io.tidemark.query;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.execution.Engine;
import io.tidemark.engine.execution.ScanThreadPool;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.read.PostgresReadStore;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Creates the query engine and its caches, sized to this process's heap and processors. */
@Singleton
class QueryBeans {
    private static final Logger LOG = Logger.getLogger(QueryBeans.class);

    @Produces
    @Singleton
    ManifestCache manifests(MemoryBudget budget) {
        return new ManifestCache(budget);
    }

    @Produces
    @Singleton
    EngineCaches caches(MemoryBudget budget, QueryConfig config, MeterRegistry metrics) {
        long heapBytes = (long) (Runtime.getRuntime().maxMemory() * config.cacheMemory());
        EngineCaches caches = new EngineCaches(budget, heapBytes, openDiskCache(config, budget));
        Gauge.builder(
                        "tidemark.disk.cache",
                        () -> caches.disk().map(DiskCache::bytes).orElse(0L))
                .baseUnit("bytes")
                .description("What the disk cache's files take")
                .register(metrics);
        return caches;
    }

    void close(@Disposes EngineCaches caches) throws IOException {
        if (caches.disk().isPresent()) {
            caches.disk().get().close();
        }
    }

    /** Answers are the same without a disk cache, so a folder that cannot be used does not stop the service. */
    private static @Nullable DiskCache openDiskCache(QueryConfig config, MemoryBudget budget) {
        long maxBytes = config.cacheDisk().asLongValue();
        try {
            return maxBytes == 0 ? null : new DiskCache(config.cacheDir(), maxBytes, budget);
        } catch (IOException | UnsupportedOperationException e) {
            LOG.warnf(
                    "The disk cache is off, so first views are slower. Point TIDEMARK_QUERY_CACHE_DIR at a folder that"
                            + " this process can write to. %s",
                    e.toString());
            return null;
        }
    }

    @Produces
    @Singleton
    Engine<PostgresSnapshot> engine(Database database, ManifestCache manifests, EngineCaches caches) {
        return new Engine<>(
                new PostgresReadStore(database),
                manifests,
                caches,
                new ScanThreadPool(Runtime.getRuntime().availableProcessors()));
    }
}
