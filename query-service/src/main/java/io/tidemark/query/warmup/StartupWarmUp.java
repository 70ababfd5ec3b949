package io.tidemark.query.warmup;

import io.quarkus.runtime.StartupEvent;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.engine.warmup.WarmUp;
import io.tidemark.memory.Lease;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.query.QueryConfig;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;

/** Warms up the routes and then the engine. The HTTP port opens only afterwards, so no request competes with this. */
@Singleton
class StartupWarmUp {
    /** The routes get one part in this many of the time. Their code mostly needs loading, and little compiling. */
    private static final int ROUTES_DIVISOR = 5;

    /** Its priority puts it before the observer that tells scheduled jobs that the application is running. */
    void run(
            @Observes @Priority(Interceptor.Priority.APPLICATION) StartupEvent start,
            QueryConfig config,
            RouteWarmUp routes,
            MemoryBudget budget,
            EngineCaches caches) {
        if (config.warmUp().isZero()) {
            return;
        }
        long startNanos = System.nanoTime();
        routes.run(config.warmUp().dividedBy(ROUTES_DIVISOR));
        Duration left = config.warmUp().minusNanos(System.nanoTime() - startNanos);
        try (Lease lease = budget.leaseForStoring()) {
            lease.reserve(WarmUp.MEMORY_BYTES);
            WarmUp.run(left, caches.disk().orElse(null));
        }
    }
}
