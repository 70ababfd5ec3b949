package io.tidemark.storage.postgres.catalog;

import static io.tidemark.storage.postgres.SqlSession.await;

import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Watermarks;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.OptionalLong;

/**
 * Tracks when each site is due for maintenance, and which sites a worker has leased. A lease only saves two workers
 * from doing the same work; correctness never depends on it. Its methods block, except for {@link #endTurn}.
 */
public final class ScheduleStore {
    private static final String IS_DUE = "due_at <= $1 AND (leased_until IS NULL OR leased_until <= $1)";

    private final Database database;

    public ScheduleStore(Database database) {
        this.database = database;
    }

    /** The ids of the sites that are due and not leased, those that have waited longest first. */
    public List<Long> dueSites(long nowMillis, int limit) {
        String sql = "SELECT site_id FROM rollup_marks WHERE " + IS_DUE + " ORDER BY due_at LIMIT $2";
        return await(database.session().select(row -> row.getLong(0), sql, SqlTypes.timestamp(nowMillis), limit));
    }

    /** Leases a site for one turn. Returns false if it is no longer due, or another worker has it. */
    public boolean lease(long siteId, long nowMillis, long untilMillis) {
        String sql = "UPDATE rollup_marks SET leased_until = $3, arrivals = 0 WHERE site_id = $2 AND " + IS_DUE;
        return database.session()
                        .run(sql, SqlTypes.timestamp(nowMillis), siteId, SqlTypes.timestamp(untilMillis))
                        .rowCount()
                > 0;
    }

    /** Extends a lease. Does nothing once the turn has ended. */
    public void renew(long siteId, long untilMillis) {
        String sql = "UPDATE rollup_marks SET leased_until = $2 WHERE site_id = $1 AND leased_until IS NOT NULL";
        database.session().run(sql, siteId, SqlTypes.timestamp(untilMillis));
    }

    /**
     * Gives up the lease, and replaces the site's watermarks and due time. The caller must have worked them out under
     * the lock, or it could overwrite what a concurrent change has asked for.
     *
     * @param dueAtMillis empty if the site needs no maintenance until it changes again
     */
    public static void endTurn(SiteLock lock, Watermarks watermarks, OptionalLong dueAtMillis) {
        Transaction transaction = lock.transaction();
        transaction.write(
                "UPDATE rollup_marks SET leased_until = NULL, due_at = $2, minute = $3, hour = $4, day = $5, month = $6"
                        + " WHERE site_id = $1",
                lock.site().id(),
                dueAtMillis.isPresent() ? SqlTypes.timestamp(dueAtMillis.getAsLong()) : null,
                SqlTypes.timestampOrNull(watermarks.oldest(Grain.MINUTE)),
                SqlTypes.timestampOrNull(watermarks.oldest(Grain.HOUR)),
                SqlTypes.timestampOrNull(watermarks.oldest(Grain.DAY)),
                SqlTypes.timestampOrNull(watermarks.oldest(Grain.MONTH)));
    }

    /** The earliest time at which any site is due, which may be in the future. */
    public OptionalLong oldestDue() {
        Row row = database.session()
                .run("SELECT min(due_at) AS due FROM rollup_marks")
                .iterator()
                .next();
        return row.getValue("due") == null ? OptionalLong.empty() : OptionalLong.of(SqlTypes.millis(row, "due"));
    }

    /** Makes a site due now, for example because its settings have changed. */
    public void wake(long siteId, long nowMillis) {
        database.session()
                .run(
                        "UPDATE rollup_marks SET due_at = least(due_at, $2) WHERE site_id = $1",
                        siteId,
                        SqlTypes.timestamp(nowMillis));
    }

    /** Makes every site due that has a day with raw events whose rollups lack a dimension or have not been pruned. */
    public void wakeLacking(String dimension, long nowMillis) {
        String sql = """
                UPDATE rollup_marks SET due_at = least(due_at, $2) WHERE EXISTS (
                    SELECT FROM days
                    WHERE days.site_id = rollup_marks.site_id AND NOT sealed
                        AND ($1 <> ALL (dimensions) OR ('day' = ANY (grains) AND pruned = '{}')))""";
        database.session().run(sql, dimension, SqlTypes.timestamp(nowMillis));
    }
}
