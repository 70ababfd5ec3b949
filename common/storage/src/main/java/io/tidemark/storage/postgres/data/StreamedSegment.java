package io.tidemark.storage.postgres.data;

import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.SegmentSubset;
import io.tidemark.storage.segment.StoredColumn;
import io.tidemark.storage.segment.StreamedColumn;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads or rewrites a stored segment one column at a time, in bounded memory however large its dictionaries are. Its
 * methods block.
 */
public final class StreamedSegment {
    /**
     * Room for a page of columns and a chunk of a dictionary, each with its copies in transit, and one very long text.
     */
    private static final long TEXT_BYTES = 4 << 20;
    /** Room for the arrays in which one column's codes are decoded, renumbered and encoded again. */
    private static final long BYTES_PER_EVENT = 40;

    private static final String ONE_COLUMN = "stored_columns WHERE site_id = $1 AND segment_id = $2 AND field = $3";

    /** Selects the columns that follow a name, as many as fill one chunk and at least one. */
    private static final String PAGE = """
            SELECT field, encoding, dictionary, codes, positions FROM (
                SELECT *, sum(coalesce(octet_length(dictionary), 0) + octet_length(codes) + coalesce(octet_length(positions), 0))
                    OVER (ORDER BY field ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
                FROM (
                    SELECT field, encoding, %s, codes, positions FROM stored_columns
                    WHERE site_id = $1 AND segment_id = $2 AND field > $3 AND field NOT IN ('time', 'visitor')
                    ORDER BY field LIMIT 256
                ) AS following
            ) AS weighed
            WHERE coalesce(bytes_before, 0) < %d ORDER BY field""".formatted(StreamedDictionaries.IF_SMALL, StreamedDictionaries.CHUNK_BYTES);

    private final Transaction transaction;
    private final long siteId;
    private final SegmentMetadata segment;

    StreamedSegment(Transaction transaction, long siteId, SegmentMetadata segment) {
        this.transaction = transaction;
        this.siteId = siteId;
        this.segment = segment;
    }

    /** The bytes that the caller must reserve to use any method of this class. */
    public long memoryBytes() {
        return TEXT_BYTES + BYTES_PER_EVENT * segment.events();
    }

    /**
     * Reads the segment with only its times and visitors.
     *
     * @throws SupersededException if the segment has been deleted
     */
    public SegmentData timesAndVisitors() {
        String sql = "SELECT * FROM stored_columns WHERE site_id = $1 AND segment_id = $2"
                + " AND field IN ('time', 'visitor')";
        Map<String, StoredColumn> columns = new HashMap<>();
        transaction
                .read(sql, siteId, segment.id())
                .forEach(row -> columns.put(row.getString("field"), SegmentStore.column(row)));
        SupersededException.unless(!columns.isEmpty());
        return new SegmentData(segment, columns);
    }

    /** Empty if no event has the field. */
    public Optional<StreamedColumn> column(String field) {
        String sql =
                "SELECT field, encoding, " + StreamedDictionaries.IF_SMALL + ", codes, positions FROM " + ONE_COLUMN;
        RowSet<Row> rows = transaction.read(sql, siteId, segment.id(), field);
        return rows.size() == 0
                ? Optional.empty()
                : Optional.of(column(rows.iterator().next()));
    }

    /** Visits every column except the times and visitors. */
    public void forEachColumn(Consumer<StreamedColumn> action) {
        String last = "";
        RowSet<Row> page;
        do {
            page = transaction.read(PAGE, siteId, segment.id(), last);
            for (Row row : page) {
                last = row.getString("field");
                action.accept(column(row));
            }
        } while (page.size() > 0);
    }

    /** Reads some rows as a segment in memory, whose dictionaries have only the texts that those rows use. */
    public SegmentData read(BitSet rows) {
        SegmentSubset subset = new SegmentSubset(timesAndVisitors(), rows);
        Map<String, StoredColumn> columns = new HashMap<>();
        forEachColumn(column -> subset.select(column)
                .ifPresent(kept -> columns.put(
                        column.field(),
                        kept.withoutTexts().withDictionary(column.texts().select(kept.texts())))));
        SegmentData head = subset.finish(
                columns.size(),
                columns.values().stream().mapToLong(StoredColumn::bytes).sum());
        columns.putAll(head.columns());
        return new SegmentData(head.segment(), columns);
    }

    /**
     * Copies some rows to a new segment of format 1, with only the texts that they use. The caller holds the site's lock,
     * and must delete this segment.
     */
    public void copyToNewSegment(BitSet rows) {
        SegmentSubset subset = new SegmentSubset(timesAndVisitors(), rows);
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        forEachColumn(column -> subset.select(column).ifPresent(kept -> sizes.accept(copy(column, kept, subset.id()))));
        new SegmentStore(transaction, siteId).write(List.of(subset.finish((int) sizes.getCount(), sizes.getSum())));
    }

    /** Adds what is kept of a column to the new segment. Returns its new size in bytes. */
    private long copy(StreamedColumn column, SegmentSubset.Column kept, long newId) {
        var splice = StreamedDictionaries.Splice.keeping(kept.texts(), column.texts());
        StoredColumn cells = kept.withoutTexts();
        transaction.write(
                "INSERT INTO segment_columns SELECT site_id, $3::bigint, field, " + StreamedDictionaries.SPLICED
                        + ", $4::bytea, $5::bytea FROM " + SegmentStore.columnTableOf(segment)
                        + " WHERE site_id = $6 AND segment_id = $7 AND field = $8",
                splice.starts(),
                splice.lengths(),
                newId,
                SqlTypes.bytea(cells.codes()),
                cells.positions() == null ? null : SqlTypes.bytea(cells.positions()),
                siteId,
                segment.id(),
                column.field());
        return splice.bytes() + cells.bytes();
    }

    private StreamedColumn column(Row row) {
        String field = row.getString("field");
        return new StreamedColumn(
                field,
                StreamedDictionaries.texts(transaction, row, ONE_COLUMN, siteId, segment.id(), field),
                SegmentStore.columnWithoutTexts(row),
                segment.events());
    }
}
