package io.tidemark.storage.segment;

import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedBitmap;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Stores codes only for the rows that differ from the usual one. That suits the name, which is mostly "pageview", and
 * the referrer, which most events lack.
 *
 * <p><b>Stored format.</b> {@code positions} is a {@link PackedBitmap} of the rows that differ. {@code codes} has the
 * usual code, and then the code of each of those rows. The codes 2, 5, 2, 0, 2 are stored as the bits {@code 0101} and
 * the codes 2, 5, 0.
 */
final class ExceptionCodes {
    private ExceptionCodes() {}

    /** All the codes must be below {@code limit}. */
    static StoredColumn encode(byte[] texts, int[] codesByRow, int limit) {
        int usual = mostFrequent(codesByRow, limit);
        BitSet exceptions = new BitSet(codesByRow.length);
        for (int row = 0; row < codesByRow.length; row++) {
            if (codesByRow[row] != usual) {
                exceptions.set(row);
            }
        }
        int[] rows = exceptions.stream().toArray();
        byte[] codes = BitPacking.packExactly(i -> i == 0 ? usual : codesByRow[rows[i - 1]], 1 + rows.length);
        return new StoredColumn(ColumnEncoding.EXCEPTIONS, texts, codes, PackedBitmap.pack(exceptions));
    }

    private static int mostFrequent(int[] codes, int limit) {
        int[] countsByCode = new int[limit];
        for (int code : codes) {
            countsByCode[code]++;
        }
        int best = 0;
        for (int code = 1; code < limit; code++) {
            best = countsByCode[code] > countsByCode[best] ? code : best;
        }
        return best;
    }

    static int[] decode(StoredColumn column, int rowCount, int limit) {
        int[] rows = column.markedRows(rowCount);
        int[] codes = BitPacking.unpackInts(column.codes(), limit);
        FormatException.check(codes.length == 1 + rows.length, "a column's exceptions and codes disagree");
        int[] codesByRow = new int[rowCount];
        Arrays.fill(codesByRow, codes[0]);
        for (int i = 0; i < rows.length; i++) {
            codesByRow[rows[i]] = codes[1 + i];
        }
        return codesByRow;
    }
}
