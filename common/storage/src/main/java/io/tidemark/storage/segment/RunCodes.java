package io.tidemark.storage.segment;

import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedBitmap;
import java.util.BitSet;

/**
 * Stores a code once for consecutive rows that share it. That suits a field such as the country, which a visitor keeps.
 *
 * <p><b>Stored format.</b> {@code positions} is a {@link PackedBitmap} of the rows that begin a run, and {@code codes}
 * has the code of each run. The codes 3, 3, 0, 1, 1 are stored as the bits {@code 1011} and the codes 3, 0, 1. Two
 * neighbouring runs may have the same code.
 */
final class RunCodes {
    private RunCodes() {}

    /** The first row, and each row whose code differs from the one before. */
    static BitSet changes(int[] codesByRow) {
        BitSet rows = new BitSet(codesByRow.length);
        for (int row = 0; row < codesByRow.length; row++) {
            if (row == 0 || codesByRow[row] != codesByRow[row - 1]) {
                rows.set(row);
            }
        }
        return rows;
    }

    /** {@code firstRows} must include all the {@link #changes}. */
    static StoredColumn encode(byte[] texts, int[] codesByRow, BitSet firstRows) {
        int[] rows = firstRows.stream().toArray();
        byte[] codes = BitPacking.packExactly(run -> codesByRow[rows[run]], rows.length);
        return new StoredColumn(ColumnEncoding.RUNS, texts, codes, PackedBitmap.pack(firstRows));
    }

    static int[] decode(StoredColumn column, int rowCount, int limit) {
        int[] firstRows = column.markedRows(rowCount);
        int[] codes = BitPacking.unpackInts(column.codes(), limit);
        FormatException.check(
                codes.length == firstRows.length && codes.length > 0 && firstRows[0] == 0,
                "a column's runs and codes disagree");
        // Where a run ends is unpredictable, so there is no loop for each run. A run's first row gets the difference
        // from the code before, and a running sum then carries the code through the run.
        int[] codesByRow = new int[rowCount];
        for (int run = 0, previous = 0; run < codes.length; run++) {
            codesByRow[firstRows[run]] = codes[run] - previous;
            previous = codes[run];
        }
        for (int row = 0, code = 0; row < rowCount; row++) {
            code += codesByRow[row];
            codesByRow[row] = code;
        }
        return codesByRow;
    }
}
