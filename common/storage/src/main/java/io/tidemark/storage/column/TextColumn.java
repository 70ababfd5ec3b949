package io.tidemark.storage.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;

/**
 * Immutable texts that can be read by their code without any preparation, on the heap or in a memory-mapped file. Codes
 * count from 1, and {@link Dictionary#MISSING} has no text.
 *
 * @param bytes the texts in the format of {@link PackedTexts}
 * @param endsByCode the offset just past each text's terminator, which is where the next text starts
 * @param size one more than the highest code
 */
public record TextColumn(ByteBuffer bytes, IntColumn endsByCode, int size) {
    public static final TextColumn EMPTY = of(new byte[0]);

    /** Indexes texts in the format of {@link PackedTexts}, without copying them. */
    public static TextColumn of(byte[] packed) {
        return new PackedTexts(packed).toColumn();
    }

    /** A dictionary's texts, with their ids as their codes. */
    public static TextColumn of(Dictionary dictionary) {
        int[] ids = Indexes.identity(dictionary.size());
        System.arraycopy(ids, 1, ids, 0, ids.length - 1);
        return of(PackedTexts.pack(dictionary, ids, ids.length - 1));
    }

    public byte[] utf8(int code) {
        byte[] utf8 = new byte[packedLength(code) - 1];
        bytes.get(endsByCode.get(code - 1), utf8);
        return utf8;
    }

    public String text(int code) {
        return new String(utf8(code), UTF_8);
    }

    /** A copy of some texts, which have the codes 1, 2, 3 and so on in the result. */
    public PackedTexts select(IntArrayList codes) {
        int length = 0;
        for (int i = 0; i < codes.size(); i++) {
            length += packedLength(codes.getInt(i));
        }
        byte[] packed = new byte[length];
        for (int i = 0, offset = 0; i < codes.size(); i++) {
            int code = codes.getInt(i);
            bytes.get(endsByCode.get(code - 1), packed, offset, packedLength(code));
            offset += packedLength(code);
        }
        return new PackedTexts(packed);
    }

    public long memoryBytes() {
        return bytes.capacity() + endsByCode.memoryBytes();
    }

    /** The length of a text with its terminator. */
    private int packedLength(int code) {
        return endsByCode.get(code) - endsByCode.get(code - 1);
    }
}
