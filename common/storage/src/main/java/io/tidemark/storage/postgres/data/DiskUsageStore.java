package io.tidemark.storage.postgres.data;

import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.StoredMonth;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.SqlTypes;
import java.util.Arrays;

/** Measures the disk space that a site's data takes, for the site's status. Its methods block. */
public final class DiskUsageStore {
    /** Roughly what a row's header, short columns and index entry take. */
    private static final int ROW_OVERHEAD_BYTES = 130;

    private final Database database;

    public DiskUsageStore(Database database) {
        this.database = database;
    }

    /** What a month's rows take on disk, after compression and with their indexes, but without free space. */
    public long storedBytes(long siteId, StoredMonth month) {
        String sql = """
                SELECT coalesce(sum(bytes + $2), 0)::bigint FROM (
                    SELECT pg_column_size(dictionary) + pg_column_size(codes) + coalesce(pg_column_size(positions), 0)
                        AS bytes FROM segment_columns WHERE site_id = $1 AND segment_id = ANY (ARRAY(
                            SELECT id FROM segments WHERE site_id = $1 AND day >= $3 AND day < $4))
                    UNION ALL SELECT pg_column_size(dictionary) + pg_column_size(codes)
                        + coalesce(pg_column_size(positions), 0)
                        FROM encoded_columns WHERE site_id = $1 AND segment_id = ANY (ARRAY(
                            SELECT id FROM segments WHERE site_id = $1 AND day >= $3 AND day < $4))
                    UNION ALL SELECT pg_column_size(slots) + pg_column_size(dictionary) + pg_column_size(codes)
                        + pg_column_size(names) + pg_column_size(vectors) FROM rollups
                        WHERE site_id = $1 AND grain = ANY ($5) AND starts_at >= $6 AND starts_at < $7
                    UNION ALL SELECT pg_column_size(fields) FROM fresh_events
                        WHERE site_id = $1 AND day >= $3 AND day < $4
                    UNION ALL SELECT pg_column_size(hour_versions) FROM days
                        WHERE site_id = $1 AND day >= $3 AND day < $4
                    UNION ALL SELECT 0 FROM segments WHERE site_id = $1 AND day >= $3 AND day < $4
                ) AS every_row""";
        return sum(
                sql,
                siteId,
                ROW_OVERHEAD_BYTES,
                month.firstDay(),
                month.firstDay().plusMonths(1),
                Arrays.stream(Grain.values()).map(Grain::label).toArray(String[]::new),
                SqlTypes.timestamp(month.span().from()),
                SqlTypes.timestamp(month.span().to()));
    }

    /** Like {@link #storedBytes}, for the site's event ids, which belong to no month. */
    public long idBytes(long siteId) {
        String sql = """
                SELECT coalesce(sum(bytes + $2), 0)::bigint FROM (
                    SELECT pg_column_size(hashes) AS bytes FROM id_tail WHERE site_id = $1
                    UNION ALL SELECT pg_column_size(hashes) + pg_column_size(filter) FROM id_runs WHERE site_id = $1
                ) AS every_row""";
        return sum(sql, siteId, ROW_OVERHEAD_BYTES);
    }

    private long sum(String sql, Object... arguments) {
        return database.session().run(sql, arguments).iterator().next().getLong(0);
    }
}
