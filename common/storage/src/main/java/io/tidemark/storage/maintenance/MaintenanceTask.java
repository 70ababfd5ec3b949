package io.tidemark.storage.maintenance;

import java.time.LocalDate;

/**
 * One step of maintenance for a worker to do on a site.
 *
 * @param date the day to work on, or the first day of the month
 * @param dueAt the earliest time to do it, in epoch milliseconds
 */
public record MaintenanceTask(Kind kind, LocalDate date, long dueAt) {
    public enum Kind {
        /** Rewrites a day's fresh rows and small runs as one run. */
        COMPACT("pack"),
        /** Encodes the segments of a day that has not ended, and rolls up its minutes and hours. */
        ROLL_UP_HOURS("roll_up_hours"),
        /** Compacts and encodes a day that has ended, rolls it up by minute, hour and day, and prunes the rollups. */
        ROLL_UP_DAY("roll_up_day"),
        ROLL_UP_MONTH("roll_up_month"),
        EXPIRE_MINUTES("expire_minutes"),
        EXPIRE_HOURS("expire_hours"),
        /** Deletes a day's raw events, which seals the day. */
        EXPIRE_RAW("expire_raw");

        private final String metricLabel;

        Kind(String metricLabel) {
            this.metricLabel = metricLabel;
        }

        /** The value of the label {@code kind} in the worker's metrics, which operators' dashboards depend on. */
        public String metricLabel() {
            return metricLabel;
        }
    }
}
