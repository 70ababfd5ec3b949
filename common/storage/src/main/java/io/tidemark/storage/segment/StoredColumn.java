package io.tidemark.storage.segment;

import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedBitmap;
import io.tidemark.storage.column.PackedTexts;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One field of a segment, as a row of {@code segment_columns} or {@code encoded_columns} stores it.
 *
 * <p><b>Stored format.</b> {@code dictionary} is the field's distinct values as {@link PackedTexts}, and {@code codes} are
 * {@linkplain BitPacking bit-packed} codes into it. A dense column has a code for every row, 0 where the row has no value,
 * and no {@code positions}. A sparse column has codes only for the rows that have a value, and {@code positions} lists
 * those rows, bit-packed as gaps. For example, the values "a", none, "b", "a" are stored densely as the dictionary
 * "a", "b" and the codes 1, 0, 2, 1.
 *
 * <p>Every segment has two special columns. The codes of {@link #TIME} are milliseconds after the segment's earliest
 * event. {@link #VISITOR} is described on {@link VisitorIndex}.
 *
 * <p>That is the {@linkplain ColumnEncoding#PLAIN plain} encoding. The others give the same codes in fewer bytes.
 */
@SuppressWarnings("ArrayRecordComponent") // Bytes on their way to or from the database, never compared.
public record StoredColumn(ColumnEncoding encoding, byte[] dictionary, byte[] codes, byte @Nullable [] positions) {
    public static final String TIME = "time";
    public static final String VISITOR = "visitor";

    /** The dictionary of a column that has no texts, or whose texts are read separately. */
    public static final byte[] NO_TEXTS = {};

    /** A column is sparse if fewer than one row in this many has a value. */
    private static final int SPARSE_RATIO = 4;

    /** Receives a row that has a value, and the code of that value. */
    public interface CellConsumer {
        void accept(int row, int code);
    }

    /** A column in the plain encoding. */
    public StoredColumn(byte[] dictionary, byte[] codes, byte @Nullable [] positions) {
        this(ColumnEncoding.PLAIN, dictionary, codes, positions);
    }

    /** Packs a column from the rows that have a value, in ascending order, and the code of each. */
    static StoredColumn of(byte[] texts, IntArrayList rows, IntArrayList codes, int rowCount) {
        if (rows.size() < rowCount / SPARSE_RATIO) {
            return new StoredColumn(
                    texts,
                    BitPacking.pack(codes.elements(), codes.size()),
                    BitPacking.packGaps(rows::getInt, rows.size()));
        }
        int[] codesByRow = new int[rowCount];
        for (int i = 0; i < rows.size(); i++) {
            codesByRow[rows.getInt(i)] = codes.getInt(i);
        }
        return new StoredColumn(texts, BitPacking.pack(codesByRow, rowCount), null);
    }

    static StoredColumn ofTimes(IntToLongFunction timeOfRow, int rowCount, TimeRange span) {
        byte[] offsets = BitPacking.pack(row -> timeOfRow.applyAsLong(row) - span.from(), rowCount);
        return new StoredColumn(NO_TEXTS, offsets, null);
    }

    public StoredColumn withDictionary(byte[] texts) {
        return new StoredColumn(encoding, texts, codes, positions);
    }

    /** A code for every row, whatever the encoding. Codes of {@code limit} or more are corrupt. */
    public int[] codesByRow(int rowCount, int limit) {
        return switch (encoding) {
            case PLAIN -> plainCodesByRow(rowCount, limit);
            case RUNS -> RunCodes.decode(this, rowCount, limit);
            case EXCEPTIONS -> ExceptionCodes.decode(this, rowCount, limit);
            case STEPS -> TimeSteps.decode(this, rowCount, limit);
            case VISITORS -> throw FormatException.corrupt("a field is encoded as the visitors are");
        };
    }

    /** Visits the rows that have a value, in order. For a sparse column, it takes time only for those rows. */
    void forEachCell(int rowCount, int limit, CellConsumer action) {
        forEachCell(rowCount, 0, rowCount, limit, action);
    }

    /** The same, for the rows from {@code fromRow} up to {@code toRow}. */
    void forEachCell(int rowCount, int fromRow, int toRow, int limit, CellConsumer action) {
        boolean isSparse = encoding == ColumnEncoding.PLAIN && positions != null;
        int[] cellCodes = isSparse ? BitPacking.unpackInts(codes, limit) : codesOfRows(rowCount, fromRow, toRow, limit);
        int[] rows = isSparse ? sparseRows(rowCount) : null;
        for (int i = 0; i < cellCodes.length; i++) {
            int row = rows == null ? fromRow + i : rows[i];
            if (cellCodes[i] != Dictionary.MISSING && row >= fromRow && row < toRow) {
                action.accept(row, cellCodes[i]);
            }
        }
    }

    /**
     * A range of {@link #codesByRow}. Compaction reads a segment in many slices, so a dense plain column unpacks only
     * the rows that are asked for.
     */
    private int[] codesOfRows(int rowCount, int fromRow, int toRow, int limit) {
        boolean hasCodeForEachRow =
                encoding == ColumnEncoding.PLAIN && positions == null && BitPacking.count(codes) == rowCount;
        return hasCodeForEachRow
                ? BitPacking.unpackInts(codes, fromRow, toRow, limit)
                : Arrays.copyOfRange(codesByRow(rowCount, limit), fromRow, toRow);
    }

    /** The rows that {@code positions} marks, in the encodings where it is a {@link PackedBitmap}. */
    int[] markedRows(int rowCount) {
        return PackedBitmap.unpack(requiredPositions(), rowCount);
    }

    private byte[] requiredPositions() {
        if (positions == null) {
            throw FormatException.corrupt("a column's positions are missing");
        }
        return positions;
    }

    private int[] plainCodesByRow(int rowCount, int limit) {
        int[] stored = BitPacking.unpackInts(codes, limit);
        if (positions == null) {
            FormatException.check(stored.length == rowCount, "a column is not as long as its segment");
            return stored;
        }
        int[] rows = sparseRows(rowCount);
        int[] codesByRow = new int[rowCount];
        for (int i = 0; i < rows.length; i++) {
            codesByRow[rows[i]] = stored[i];
        }
        return codesByRow;
    }

    /** The row that each of a sparse column's codes belongs to. */
    private int[] sparseRows(int rowCount) {
        int[] rows = BitPacking.toInts(BitPacking.unpackGaps(requiredPositions()), rowCount);
        FormatException.check(rows.length == BitPacking.count(codes), "a column's codes and positions disagree");
        return rows;
    }

    /** The size before PostgreSQL compresses it. */
    public long bytes() {
        return (long) dictionary.length + codes.length + (positions == null ? 0 : positions.length);
    }
}
