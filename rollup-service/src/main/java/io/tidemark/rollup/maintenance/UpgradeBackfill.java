package io.tidemark.rollup.maintenance;

import io.quarkus.scheduler.Scheduled;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.event.Field;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.ScheduleStore;
import jakarta.inject.Singleton;
import java.time.Clock;

/**
 * Once the last process of release 0.1 has gone, makes the sites that it rolled up due for maintenance, so that their
 * segments are encoded, and their rollups gain {@code channel} and are pruned.
 * A site that gets no more events would otherwise never be looked at again.
 */
@Singleton
class UpgradeBackfill {
    private final Database database;
    private final Clock clock;
    private volatile boolean sitesWoken;

    UpgradeBackfill(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    void wakeSitesAfterRollout() {
        if (!database.rollout().isComplete()) {
            sitesWoken = false;
        } else if (!sitesWoken) {
            try {
                new ScheduleStore(database).wakeLacking(Field.CHANNEL.label(), clock.millis());
                sitesWoken = true;
            } catch (ApiException outage) {
                // MaintenanceScheduler logs the outage, and the next run tries again.
            }
        }
    }
}
