package io.tidemark.storage.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Marks some rows, with one bit for each row.
 *
 * <p><b>Stored format.</b> {@linkplain BitPacking Bit-packed} numbers of width 1, which end with the last marked row.
 * The rows 0, 1 and 4 are the bits {@code 11001}. The SQL function {@code unpack_bitmap} reads the same format.
 */
public final class PackedBitmap {
    private PackedBitmap() {}

    public static byte[] pack(BitSet rows) {
        return BitPacking.packExactly(row -> rows.get(row) ? 1 : 0, rows.length());
    }

    /** The marked rows, in ascending order. Rows from {@code rowCount} on are corrupt. */
    public static int[] unpack(byte[] packed, int rowCount) {
        int bitCount = BitPacking.count(packed);
        FormatException.check(packed[0] == 1 && bitCount <= rowCount, "a bitmap does not fit its segment");
        long[] words = new long[(bitCount + Long.SIZE - 1) / Long.SIZE];
        int start = BitPacking.HEADER_BYTES;
        ByteBuffer.wrap(Arrays.copyOfRange(packed, start, start + words.length * Long.BYTES))
                .asLongBuffer()
                .get(words);
        int markedCount = 0;
        for (long word : words) {
            markedCount += Long.bitCount(word);
        }
        int[] rows = new int[markedCount];
        for (int word = 0, found = 0; word < words.length; word++) {
            // Reversed, a word has its first row in the lowest bit. "bits &= bits - 1" clears the lowest bit that is
            // set.
            for (long bits = Long.reverse(words[word]); bits != 0; bits &= bits - 1) {
                rows[found++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        FormatException.check(markedCount == 0 || rows[markedCount - 1] < bitCount, "a bitmap's padding is not zero");
        return rows;
    }
}
