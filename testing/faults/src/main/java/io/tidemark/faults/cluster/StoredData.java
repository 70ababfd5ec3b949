package io.tidemark.faults.cluster;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/** Looks into Tidemark's tables, for what no route shows: which formats they hold. */
public final class StoredData implements AutoCloseable {
    private final AdminSession sql;

    StoredData(AdminSession sql) {
        this.sql = sql;
    }

    /** The different values in a table's column {@code format}. */
    public List<Integer> formatsOf(String table) {
        return formatsWhere(table, "true");
    }

    /** The formats of all sites' segments, up to and including that day. */
    public List<Integer> segmentFormatsUntil(LocalDate day) {
        return formatsWhere("segments", "day <= '%s'".formatted(day));
    }

    /** Whether a day lacks rollups that release 0.1 would expect. That is a new format too, though it has no number. */
    public boolean hasPrunedRollups() {
        return !sql.run("SELECT day FROM tidemark.days WHERE pruned <> '{}' LIMIT 1")
                .isEmpty();
    }

    private List<Integer> formatsWhere(String table, String condition) {
        String formats = sql.run("SELECT coalesce(string_agg(DISTINCT format::text, ' '), '') FROM tidemark.%s WHERE %s"
                .formatted(table, condition));
        return Arrays.stream(formats.split(" ", -1))
                .filter(format -> !format.isEmpty())
                .map(Integer::valueOf)
                .sorted()
                .toList();
    }

    /** Until {@link #unlock}, a transaction that replaces the segments of that day stops halfway. Reads go on. */
    public void lockSegments(String site, LocalDate day) {
        String siteId = sql.run("SELECT id FROM tidemark.sites WHERE name = '%s'".formatted(site));
        sql.run("BEGIN");
        String locked = sql.run(
                "SELECT id FROM tidemark.segments WHERE site_id = %s AND day = '%s' FOR UPDATE".formatted(siteId, day));
        if (locked.isEmpty()) {
            throw new IllegalStateException("%s has no segment on %s".formatted(site, day));
        }
    }

    /** Whether a transaction is waiting for the locked segments. */
    public boolean isBlocking() {
        // Unlike pg_stat_activity, pg_locks is read afresh within a transaction.
        return !sql.run("SELECT pid FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))")
                .isEmpty();
    }

    public void unlock() {
        sql.run("ROLLBACK");
    }

    @Override
    public void close() {
        sql.close();
    }
}
