package io.tidemark.storage.postgres.data;

import io.tidemark.storage.column.StreamedTexts;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Reads and shortens the {@code dictionary} of a segment's column or of a rollup, without holding it in memory.
 *
 * <p>Each {@code substring} of a compressed value makes PostgreSQL decompress it from the start. The statements here
 * first append an empty string to the value. That yields an uncompressed copy, from which substrings are cheap.
 */
final class StreamedDictionaries {
    static final int CHUNK_BYTES = 256 << 10;

    /** An item for a select list: the dictionary if it fits in one chunk, and otherwise null. */
    static final String IF_SMALL =
            "CASE WHEN octet_length(dictionary) <= " + CHUNK_BYTES + " THEN dictionary END AS dictionary";

    /**
     * An expression that keeps only some ranges of the dictionary. Its parameters $1 and $2 are a
     * {@link Splice}'s starts and lengths.
     */
    static final String SPLICED = """
            (
                SELECT coalesce(string_agg(substring((SELECT dictionary || '') FROM start FOR bytes), '' ORDER BY start), '')
                FROM unnest($1::int[], $2::int[]) AS kept (start, bytes))""";

    /**
     * The ranges of a dictionary's bytes to keep.
     *
     * @param starts counted from 1, as SQL does
     * @param bytes the sum of the lengths
     */
    @SuppressWarnings("ArrayRecordComponent") // Parameters of a statement, never compared.
    record Splice(Integer[] starts, Integer[] lengths, long bytes) {
        /** Keeps the texts that have these codes. Consecutive codes become one range. */
        static Splice keeping(BitSet codes, StreamedTexts texts) {
            int[] ends = texts.ends();
            List<Integer> starts = new ArrayList<>();
            List<Integer> lengths = new ArrayList<>();
            long bytes = 0;
            // Code 0 means "no value" and has no text. The text of code c lies between ends[c - 1] and ends[c].
            for (int from = codes.nextSetBit(1), to; from > 0 && from < ends.length; from = codes.nextSetBit(to)) {
                to = Math.min(ends.length, codes.nextClearBit(from));
                int length = ends[to - 1] - ends[from - 1];
                starts.add(ends[from - 1] + 1);
                lengths.add(length);
                bytes += length;
            }
            return new Splice(starts.toArray(Integer[]::new), lengths.toArray(Integer[]::new), bytes);
        }
    }

    private StreamedDictionaries() {}

    /**
     * The texts of a row that was selected with {@link #IF_SMALL}.
     *
     * @param tableAndCondition "table WHERE condition", which finds the row again with the arguments in {@code key}
     */
    static StreamedTexts texts(Transaction transaction, Row row, String tableAndCondition, Object... key) {
        Buffer small = row.getBuffer("dictionary");
        if (small != null) {
            return new StreamedTexts(action -> action.accept(small.getBytes()));
        }
        // "OFFSET 0" keeps PostgreSQL from inlining the subquery, which would decompress the value for each chunk.
        String declare = """
                DECLARE chunks NO SCROLL CURSOR FOR
                SELECT substring(whole FROM start FOR %1$d) AS chunk
                FROM (SELECT dictionary || '' AS whole FROM %2$s OFFSET 0) AS plain,
                    generate_series(1, octet_length(whole), %1$d) AS start""".formatted(CHUNK_BYTES, tableAndCondition);
        return new StreamedTexts(action -> {
            transaction.write(declare, key);
            RowSet<Row> next;
            do {
                next = transaction.read("FETCH chunks");
                next.forEach(chunk -> action.accept(SqlTypes.bytes(chunk, "chunk")));
            } while (next.size() > 0);
            transaction.write("CLOSE chunks");
        });
    }
}
