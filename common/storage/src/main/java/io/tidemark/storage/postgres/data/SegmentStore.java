package io.tidemark.storage.postgres.data;

import static io.tidemark.storage.postgres.SqlSession.await;
import static io.tidemark.storage.read.SegmentReader.COPIES_IN_TRANSIT;
import static java.util.Objects.requireNonNull;

import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.event.Field;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.SqlSession;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.tidemark.storage.segment.ColumnEncoding;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.SegmentWriter;
import io.tidemark.storage.segment.StoredColumn;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads and writes a site's raw events, in the tables {@code segments}, {@code segment_columns} and {@code
 * encoded_columns}. The view {@code stored_columns} shows the last two as one. A day's fresh rows
 * can be read and deleted here as if they were one more segment. Its methods block, except for {@link #write}.
 */
public final class SegmentStore {
    private final Transaction transaction;
    private final long siteId;

    public SegmentStore(Transaction transaction, long siteId) {
        this.transaction = transaction;
        this.siteId = siteId;
    }

    /** Reads one field of several stored segments, by segment id. The column is empty if no event has the field. */
    public Map<Long, Optional<StoredColumn>> readColumn(List<Long> segmentIds, String field) {
        Map<Long, Optional<StoredColumn>> columns = new HashMap<>();
        segmentIds.forEach(id -> columns.put(id, Optional.empty()));
        String sql = "SELECT * FROM stored_columns WHERE site_id = $1 AND segment_id = ANY ($2) AND field = $3";
        for (Row row : transaction.read(sql, siteId, segmentIds.toArray(Long[]::new), field)) {
            columns.put(row.getLong("segment_id"), Optional.of(column(row)));
        }
        return columns;
    }

    /** How large a column is once read, without reading it. */
    public long columnBytes(SegmentMetadata segment, String field) {
        String sql = "SELECT coalesce(max(octet_length(dictionary)::bigint + octet_length(codes)), 0)"
                + " FROM stored_columns WHERE site_id = $1 AND segment_id = $2 AND field = $3";
        return transaction
                .read(sql, siteId, segment.id(), field)
                .iterator()
                .next()
                .getLong(0);
    }

    /** Reads a whole segment. It reserves the memory for reading first, and leaves the size of the result reserved. */
    public SegmentData read(SegmentMetadata segment, MemoryAccount account) {
        long expected = segment.isFresh() ? fresh().bytesToRead(segment) : COPIES_IN_TRANSIT * segment.bytes();
        account.reserve(expected);
        SegmentData stored = read(segment);
        account.reserve(stored.memoryBytes() - expected);
        return stored;
    }

    public SegmentData read(SegmentMetadata segment) {
        if (segment.isFresh()) {
            return new SegmentWriter(fresh().read(segment.day())).writeWhole(segment.day());
        }
        Map<String, StoredColumn> columns = new HashMap<>();
        String sql = "SELECT * FROM stored_columns WHERE site_id = $1 AND segment_id = $2";
        transaction.read(sql, siteId, segment.id()).forEach(row -> columns.put(row.getString("field"), column(row)));
        return new SegmentData(segment, columns);
    }

    /** Opens a stored segment for work in bounded memory. Fresh rows are read in pages instead. */
    public StreamedSegment stream(SegmentMetadata segment) {
        return new StreamedSegment(transaction, siteId, segment);
    }

    /**
     * The names of the fields that any event of these segments has, sorted. Props are dropped to stay within
     * {@code limit}.
     */
    public Set<String> fields(List<SegmentMetadata> segments, int limit) {
        String sql = """
                SELECT field FROM stored_columns
                WHERE site_id = $1 AND segment_id = ANY ($2) AND field NOT IN ('time', 'visitor')
                GROUP BY field ORDER BY field LIKE 'props.%', field LIMIT $3""";
        Long[] ids = segments.stream()
                .filter(segment -> !segment.isFresh())
                .map(SegmentMetadata::id)
                .toArray(Long[]::new);
        TreeSet<String> fields =
                new TreeSet<>(await(transaction.select(row -> row.getString(0), sql, siteId, ids, limit)));
        fields.addAll(fresh().fields(
                        segments.stream()
                                .filter(SegmentMetadata::isFresh)
                                .map(SegmentMetadata::day)
                                .toList(),
                        limit));
        fields.descendingSet().removeIf(field -> fields.size() > limit && field.startsWith(Field.PROPS));
        return fields;
    }

    /** Inserts segments. Readers see them only once their day has been saved with a new revision. */
    public void write(List<SegmentData> segments) {
        List<Tuple> segmentRows = new ArrayList<>();
        List<Tuple> plainRows = new ArrayList<>();
        List<Tuple> encodedRows = new ArrayList<>();
        for (SegmentData stored : segments) {
            segmentRows.add(segmentRow(stored.segment()));
            stored.columns()
                    .forEach((field, column) -> (stored.segment().isEncoded() ? encodedRows : plainRows)
                            .add(columnRow(stored, field, column)));
        }
        transaction.writeEach(
                "INSERT INTO segments VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)", segmentRows);
        transaction.writeEach("INSERT INTO segment_columns VALUES ($1, $2, $3, $4, $5, $6)", plainRows);
        transaction.writeEach("INSERT INTO encoded_columns VALUES ($1, $2, $3, $4, $5, $6, $7)", encodedRows);
    }

    /** Runs that are the segment's visitors are stored without positions. The view supplies those of the visitors. */
    private Tuple columnRow(SegmentData segment, String field, StoredColumn column) {
        byte[] positions = column.positions();
        boolean runsAreVisitors = column.encoding() == ColumnEncoding.RUNS
                && Arrays.equals(
                        positions,
                        requireNonNull(segment.columns().get(StoredColumn.VISITOR))
                                .positions());
        Tuple row = Tuple.of(
                siteId,
                segment.segment().id(),
                field,
                SqlTypes.bytea(column.dictionary()),
                SqlTypes.bytea(column.codes()),
                positions == null || runsAreVisitors ? null : SqlTypes.bytea(positions));
        return segment.segment().isEncoded() ? row.addString(column.encoding().label()) : row;
    }

    /** Deletes segments of one day, and says whether they were all still there. If not, the caller must roll back. */
    public boolean delete(List<SegmentMetadata> segments) {
        List<SegmentMetadata> stored =
                segments.stream().filter(each -> !each.isFresh()).toList();
        if (!segments.stream().filter(SegmentMetadata::isFresh).allMatch(fresh()::delete)) {
            return false;
        }
        if (stored.isEmpty()) {
            return true;
        }
        Long[] ids = stored.stream().map(SegmentMetadata::id).toArray(Long[]::new);
        stored.stream()
                .map(SegmentStore::columnTableOf)
                .distinct()
                .forEach(table -> transaction.write(
                        "DELETE FROM " + table + " WHERE site_id = $1 AND segment_id = ANY ($2)", siteId, ids));
        String sql = "DELETE FROM segments WHERE site_id = $1 AND day = $2 AND id = ANY ($3)";
        return transaction.run(sql, siteId, stored.get(0).day(), ids).rowCount() == ids.length;
    }

    /**
     * Deletes segments of a day, and returns the day with its count of fresh rows lowered by those that were deleted.
     *
     * @throws SupersededException if one of the segments is already gone
     */
    public StoredDay deleteFrom(StoredDay day, List<SegmentMetadata> segments) {
        SupersededException.unless(delete(segments));
        return day.withoutFreshRows(segments.stream()
                .filter(SegmentMetadata::isFresh)
                .mapToInt(SegmentMetadata::events)
                .sum());
    }

    public FreshStore fresh() {
        return new FreshStore(transaction, siteId);
    }

    private Tuple segmentRow(SegmentMetadata segment) {
        return SqlSession.tuple(
                siteId,
                segment.day(),
                segment.id(),
                segment.run().toStored(),
                (short) segment.format(),
                segment.events(),
                segment.anonymousEvents(),
                segment.bytes(),
                segment.firstVisitor(),
                segment.lastVisitor(),
                SqlTypes.timestamp(segment.span().from()),
                SqlTypes.timestamp(segment.span().to() - 1));
    }

    static String columnTableOf(SegmentMetadata segment) {
        return segment.isEncoded() ? "encoded_columns" : "segment_columns";
    }

    static StoredColumn column(Row row) {
        return columnWithoutTexts(row).withDictionary(SqlTypes.bytes(row, "dictionary"));
    }

    static StoredColumn columnWithoutTexts(Row row) {
        byte[] positions = row.getBuffer("positions") == null ? null : SqlTypes.bytes(row, "positions");
        return new StoredColumn(
                ColumnEncoding.named(row.getString("encoding")),
                StoredColumn.NO_TEXTS,
                SqlTypes.bytes(row, "codes"),
                positions);
    }
}
