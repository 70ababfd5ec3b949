package io.tidemark.rollup.maintenance;

import io.quarkus.scheduler.Scheduled;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.event.Field;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.RolloutGate;
import io.tidemark.storage.postgres.catalog.ScheduleStore;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/**
 * Once the last process of release 0.1 has gone, makes the sites that it rolled up due for maintenance, so that their
 * segments are encoded, and their rollups gain {@code channel} and are pruned.
 * A site that gets no more events would otherwise never be looked at again.
 */
@Singleton
class UpgradeBackfill {
    /**
     * Workers see the rollout as complete at different moments: one that saw the old release waits for it to
     * reconnect, and one that started later does not. The first may take a woken site, find nothing to do, and be
     * stopped. So the sites are woken once more when every worker has waited long enough.
     */
    private static final Duration SECOND_WAKE_DELAY = RolloutGate.RECONNECT_TIME.plusSeconds(5);

    private final Database database;
    private final Clock clock;
    private int wakes;
    private long nextWakeMillis;

    UpgradeBackfill(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    synchronized void wakeSitesAfterRollout() {
        if (!database.rollout().isComplete()) {
            wakes = 0;
        } else if (wakes == 0 || (wakes == 1 && clock.millis() >= nextWakeMillis)) {
            try {
                new ScheduleStore(database).wakeLacking(Field.CHANNEL.label(), clock.millis());
                wakes++;
                nextWakeMillis = clock.millis() + SECOND_WAKE_DELAY.toMillis();
            } catch (ApiException outage) {
                // MaintenanceScheduler logs the outage, and the next run tries again.
            }
        }
    }
}
