package io.tidemark.storage.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.memory.MemoryAccount;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The dictionary of a stored column or rollup: its distinct texts, each of which has a code.
 *
 * <p><b>Stored format.</b> The texts in UTF-8, each followed by the byte 0xFF, which UTF-8 never uses. The first text has
 * code 1, the next code 2, and so on; code 0 means no value. For example, "a" and "bc" are {@code 61 FF 62 63 FF}. The
 * SQL function {@code unpack_texts} reads the same format.
 */
public final class PackedTexts {
    static final byte TERMINATOR = (byte) 0xFF;

    private final byte[] bytes;

    /** By code, the offset just past that text's terminator, which is where the next text starts. */
    private final IntArrayList endsByCode = IntArrayList.of(0);

    /** Turns the UTF-8 bytes of one text into 64 bits, without making a string. */
    public interface Decoder {
        long decode(byte[] bytes, int from, int to);
    }

    public PackedTexts(byte[] bytes) {
        this.bytes = bytes;
        for (int offset = 0; offset < bytes.length; offset++) {
            if (bytes[offset] == TERMINATOR) {
                endsByCode.add(offset + 1);
            }
        }
    }

    /** Packs the texts that have the first {@code count} of these ids in {@code dictionary}, in this order. */
    public static byte[] pack(Dictionary dictionary, int[] ids, int count) {
        long size = count;
        for (int i = 0; i < count; i++) {
            size += dictionary.length(ids[i]);
        }
        byte[] packed = new byte[Math.toIntExact(size)];
        for (int i = 0, offset = 0; i < count; i++) {
            offset = dictionary.copy(ids[i], packed, offset);
            packed[offset++] = TERMINATOR;
        }
        return packed;
    }

    /** One more than the highest code. */
    public int size() {
        return endsByCode.size();
    }

    /** The same texts, sharing their bytes. */
    public TextColumn toColumn() {
        return new TextColumn(ByteBuffer.wrap(bytes), IntColumn.of(endsByCode.elements(), size()), size());
    }

    public long decode(int code, Decoder decoder) {
        return decoder.decode(bytes, start(code), end(code));
    }

    /** Adds one text to a dictionary, and returns its id there. */
    public int addTo(Dictionary dictionary, int code) {
        return dictionary.add(bytes, start(code), end(code));
    }

    /**
     * Adds every text to a dictionary that other threads share, and returns their ids there, by code. The dictionary's
     * growth stays reserved in {@code account}.
     *
     * <p>Reserving may wait for another thread to finish, and that thread may need the dictionary's lock. So the memory
     * is reserved outside the lock. The dictionary can grow in the meantime, which is why the need is checked again.
     */
    public int[] addAllTo(Dictionary shared, MemoryAccount account) {
        int[] idsByCode = new int[size()];
        long reservedBytes = 0;
        while (true) {
            long neededBytes;
            synchronized (shared) {
                neededBytes = shared.bytesToEnsureCapacity(size(), bytes.length);
                if (neededBytes <= reservedBytes) {
                    long bytesBefore = shared.memoryBytes();
                    shared.ensureCapacity(size(), bytes.length);
                    for (int code = 1; code < idsByCode.length; code++) {
                        idsByCode[code] = addTo(shared, code);
                    }
                    reservedBytes -= shared.memoryBytes() - bytesBefore;
                    break;
                }
            }
            account.reserve(neededBytes - reservedBytes);
            reservedBytes = neededBytes;
        }
        account.release(reservedBytes);
        return idsByCode;
    }

    /** Every code, in the order of the texts' bytes. */
    public int[] sortedCodes() {
        int[] codes = IntStream.range(1, size()).toArray();
        IntArrays.mergeSort(
                codes,
                (left, right) ->
                        Arrays.compareUnsigned(bytes, start(left), end(left), bytes, start(right), end(right)));
        return codes;
    }

    /** Packs the texts that have these codes, in this order. */
    public byte[] select(int[] codes) {
        ByteBuffer packed = ByteBuffer.allocate(
                Arrays.stream(codes).map(code -> length(code) + 1).sum());
        for (int code : codes) {
            packed.put(bytes, start(code), length(code) + 1);
        }
        return packed.array();
    }

    public boolean hasLongerThan(int maxBytes) {
        return IntStream.range(1, size()).anyMatch(code -> length(code) > maxBytes);
    }

    /** These texts, with each that is longer than {@code maxBytes} replaced. The codes stay the same. */
    public PackedTexts replacingLongerThan(int maxBytes, UnaryOperator<String> replacement) {
        if (!hasLongerThan(maxBytes)) {
            return this;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int code = 1; code < size(); code++) {
            if (length(code) > maxBytes) {
                String text = new String(bytes, start(code), length(code), UTF_8);
                packed.writeBytes(replacement.apply(text).getBytes(UTF_8));
            } else {
                packed.write(bytes, start(code), length(code));
            }
            packed.write(TERMINATOR);
        }
        return new PackedTexts(packed.toByteArray());
    }

    private int start(int code) {
        return endsByCode.getInt(code - 1);
    }

    /** The offset of a text's terminator. */
    private int end(int code) {
        return endsByCode.getInt(code) - 1;
    }

    private int length(int code) {
        return end(code) - start(code);
    }
}
