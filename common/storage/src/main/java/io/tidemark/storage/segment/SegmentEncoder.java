package io.tidemark.storage.segment;

import static java.util.Comparator.comparingLong;

import io.tidemark.model.crypto.Keys;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.PackedTexts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a segment of format 1 in {@linkplain SegmentMetadata#ENCODED_FORMAT format 2}. Each dictionary is sorted, so
 * that PostgreSQL compresses it well, and each column gets the {@link ColumnEncoding} that makes it smallest.
 */
public final class SegmentEncoder {
    /** Room for the arrays in which one column is decoded, sorted and encoded in several ways. */
    private static final long WORKING_BYTES_PER_EVENT = 60;

    /**
     * A column stays sparse if fewer than one row in this many has a value. A bitmap would save little there, and trying
     * one takes time for every row, of what may be thousands of such columns.
     */
    private static final int RARE_RATIO = 16;

    /** Dense codes are the quickest to decode, so another encoding must save this share of them. */
    private static final double MIN_SAVING = 0.15;

    private final int rowCount;
    private final BitSet visitorFirstRows;

    private SegmentEncoder(int rowCount, BitSet visitorFirstRows) {
        this.rowCount = rowCount;
        this.visitorFirstRows = visitorFirstRows;
    }

    /** The memory that {@link #encode} needs for a segment, including the result. */
    public static long memoryBytes(SegmentData source) {
        return source.memoryBytes() + WORKING_BYTES_PER_EVENT * source.segment().events();
    }

    /** A new segment of the same run, with the same events in the same order. */
    public static SegmentData encode(SegmentData source) {
        SegmentMetadata segment = source.segment();
        VisitorIndex visitors = source.visitors();
        SegmentEncoder encoder = new SegmentEncoder(segment.events(), visitors.firstRows());
        Map<String, StoredColumn> columns = new HashMap<>();
        source.columns().forEach((field, column) -> {
            if (SegmentData.isField(field)) {
                columns.put(field, encoder.encodeField(column));
            }
        });
        columns.put(StoredColumn.TIME, TimeSteps.encode(source.timeOffsets()));
        columns.put(StoredColumn.VISITOR, visitors.encode());
        long bytes = SegmentMetadata.chargedBytes(
                columns.size(),
                columns.values().stream().mapToLong(StoredColumn::bytes).sum());
        return new SegmentData(segment.encoded(Keys.newId(), bytes), columns);
    }

    private StoredColumn encodeField(StoredColumn column) {
        PackedTexts texts = new PackedTexts(column.dictionary());
        int[] sortedCodes = texts.sortedCodes();
        byte[] sortedTexts = texts.select(sortedCodes);
        int[] newCodes = new int[texts.size()];
        for (int i = 0; i < sortedCodes.length; i++) {
            newCodes[sortedCodes[i]] = i + 1;
        }
        if (column.positions() != null && BitPacking.count(column.codes()) < rowCount / RARE_RATIO) {
            int[] codes = BitPacking.unpackInts(column.codes(), texts.size());
            return new StoredColumn(
                    sortedTexts, BitPacking.packExactly(i -> newCodes[codes[i]], codes.length), column.positions());
        }
        int[] codesByRow = column.codesByRow(rowCount, texts.size());
        Arrays.setAll(codesByRow, row -> newCodes[codesByRow[row]]);
        return smallest(sortedTexts, codesByRow, texts.size());
    }

    private StoredColumn smallest(byte[] texts, int[] codesByRow, int limit) {
        BitSet changes = RunCodes.changes(codesByRow);
        StoredColumn dense = new StoredColumn(texts, BitPacking.packExactly(row -> codesByRow[row], rowCount), null);
        StoredColumn marked = Collections.min(
                List.of(RunCodes.encode(texts, codesByRow, changes), ExceptionCodes.encode(texts, codesByRow, limit)),
                comparingLong(StoredColumn::bytes));
        StoredColumn best = dense.bytes() - marked.bytes() >= MIN_SAVING * dense.codes().length ? marked : dense;

        // If no visitor has two values, the runs can be the visitors. Their bitmap is stored only once for the segment.
        changes.andNot(visitorFirstRows);
        if (changes.isEmpty()) {
            StoredColumn byVisitor = RunCodes.encode(texts, codesByRow, visitorFirstRows);
            return (long) texts.length + byVisitor.codes().length < best.bytes() ? byVisitor : best;
        }
        return best;
    }
}
