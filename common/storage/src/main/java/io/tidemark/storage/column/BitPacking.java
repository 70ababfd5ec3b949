package io.tidemark.storage.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/**
 * Stores whole numbers in as few bits as the largest of them needs.
 *
 * <p><b>Stored format.</b> One byte for the width in bits, four bytes for the count, then each number at that width,
 * big-endian and back to back. The last byte is padded with zeros. The width is from 1 to 56, or 64, and only a width of
 * 64 can hold negative numbers. The SQL function {@code unpack} reads the same format.
 *
 * <p>For example, 5, 1 and 6 need three bits each: {@code 101 001 110}. They are stored as {@code 03 00000003 A7 00}.
 */
public final class BitPacking {
    static final int HEADER_BYTES = 1 + Integer.BYTES;
    private static final String OUT_OF_RANGE = "a number is out of range";
    private static final VarHandle BYTES_AS_LONGS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /**
     * Numbers pass through a long that may still hold seven bits of their neighbour, so wider ones would not fit. They
     * are stored as whole longs instead.
     */
    private static final int MAX_UNALIGNED_WIDTH = 56;

    private BitPacking() {}

    public static byte[] pack(int[] numbers, int count) {
        return pack(i -> numbers[i], count);
    }

    public static byte[] pack(IntToLongFunction numberAt, int count) {
        return pack(toArray(numberAt, count), count);
    }

    /** Like {@link #pack}, but never widens the numbers to whole bytes. For numbers whose repeats are already removed. */
    public static byte[] packExactly(IntToLongFunction numberAt, int count) {
        long[] numbers = toArray(numberAt, count);
        return packAtWidth(numbers, count, exactWidth(numbers, count));
    }

    private static long[] toArray(IntToLongFunction numberAt, int count) {
        long[] numbers = new long[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = numberAt.applyAsLong(i);
        }
        return numbers;
    }

    public static byte[] pack(long[] numbers, int count) {
        return packAtWidth(numbers, count, widthFor(numbers, count));
    }

    private static byte[] packAtWidth(long[] numbers, int count, int width) {
        byte[] packed = new byte[(int) packedBytes(width, count)];
        ByteBuffer buffer = ByteBuffer.wrap(packed).put((byte) width).putInt(count);
        if (width == Long.SIZE) {
            buffer.asLongBuffer().put(numbers, 0, count);
            return packed;
        }
        // `pending` is a queue of bits. Each number is shifted in at the low end, and bytes leave from the top of the
        // lowest `pendingBits` bits. Anything above those has been written already, and the cast to byte drops it.
        long pending = 0;
        int pendingBits = 0;
        int offset = HEADER_BYTES;
        for (int i = 0; i < count; i++) {
            pending = pending << width | numbers[i];
            for (pendingBits += width; pendingBits >= Byte.SIZE; pendingBits -= Byte.SIZE) {
                packed[offset++] = (byte) (pending >>> (pendingBits - Byte.SIZE));
            }
        }
        if (pendingBits > 0) {
            packed[offset] = (byte) (pending << (Byte.SIZE - pendingBits));
        }
        return packed;
    }

    /** Packs ascending numbers as their differences, which need fewer bits: 100, 101, 105 become 100, 1, 4. */
    public static byte[] packGaps(IntToLongFunction ascending, int count) {
        return pack(i -> ascending.applyAsLong(i) - (i == 0 ? 0 : ascending.applyAsLong(i - 1)), count);
    }

    /**
     * The bits that the largest number needs. If over a third of the numbers repeat the one before, the width is rounded
     * up to whole bytes: PostgreSQL's compression finds repeated bytes, and then saves more than the padding costs.
     */
    private static int widthFor(long[] numbers, int count) {
        int width = exactWidth(numbers, count);
        int repeats = 0;
        for (int i = 1; i < count; i++) {
            repeats += numbers[i] == numbers[i - 1] ? 1 : 0;
        }
        // Widths of 1 and 2 divide a byte evenly, so their repeats show as repeated bytes without any padding.
        return width > 2 && repeats > count / 3 ? wholeBytes(width) * Byte.SIZE : width;
    }

    private static int exactWidth(long[] numbers, int count) {
        // The OR of all the numbers has the same highest bit as the largest. Starting from 1 rules out a width of 0.
        long usedBits = 1;
        for (int i = 0; i < count; i++) {
            usedBits |= numbers[i];
        }
        int width = Long.SIZE - Long.numberOfLeadingZeros(usedBits);
        return width > MAX_UNALIGNED_WIDTH ? Long.SIZE : width;
    }

    private static int wholeBytes(int bits) {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    private static long packedBytes(int width, int count) {
        return HEADER_BYTES + ((long) width * count + Byte.SIZE - 1) / Byte.SIZE;
    }

    /**
     * How many numbers are packed.
     *
     * @throws FormatException if the header is invalid, or disagrees with the length
     */
    public static int count(byte[] packed) {
        FormatException.check(packed.length >= HEADER_BYTES, "packed numbers are missing");
        int width = packed[0];
        int count = ByteBuffer.wrap(packed).getInt(1);
        FormatException.check(width == Long.SIZE || (width >= 1 && width <= MAX_UNALIGNED_WIDTH), "a width is wrong");
        FormatException.check(
                count >= 0 && packedBytes(width, count) == packed.length, "packed numbers have the wrong size");
        return count;
    }

    public static long[] unpackLongs(byte[] packed) {
        int count = count(packed);
        return unpackHeaderless(packed, HEADER_BYTES, packed[0], count);
    }

    /** Unpacks numbers that must all be at least 0 and below {@code limit}. */
    public static int[] unpackInts(byte[] packed, int limit) {
        return unpackInts(packed, 0, count(packed), limit);
    }

    /** The same, for the numbers from the index {@code from} up to {@code to}, which must be within the {@link #count}. */
    public static int[] unpackInts(byte[] packed, int from, int to, int limit) {
        Objects.checkFromToIndex(from, to, count(packed));
        int[] numbers = new int[to - from];
        byte[] bytes = atLeastOneWord(packed);
        int width = packed[0];
        long signs = 0;
        for (int i = 0; i < numbers.length; i++) {
            long number = numberAt(bytes, HEADER_BYTES * Byte.SIZE + (long) (from + i) * width, width);
            signs |= negativeUnlessBelow(limit, number);
            numbers[i] = (int) number;
        }
        FormatException.check(signs >= 0, OUT_OF_RANGE);
        return numbers;
    }

    /** The inverse of {@link #packGaps}. */
    public static long[] unpackGaps(byte[] gaps) {
        long[] numbers = unpackLongs(gaps);
        for (int i = 1; i < numbers.length; i++) {
            numbers[i] += numbers[i - 1];
        }
        return numbers;
    }

    /** Unpacks numbers whose width and count the caller knows, starting at the byte {@code start}. */
    public static long[] unpackHeaderless(byte[] packed, int start, int width, int count) {
        FormatException.check(
                (long) width * count <= (long) (packed.length - start) * Byte.SIZE, "packed numbers are cut short");
        long[] numbers = new long[count];
        byte[] bytes = atLeastOneWord(packed);
        for (int i = 0; i < count; i++) {
            numbers[i] = numberAt(bytes, (long) start * Byte.SIZE + (long) i * width, width);
        }
        return numbers;
    }

    /**
     * Reads the eight bytes that start with the number's first byte, or the last eight if fewer are left. The left shift
     * drops the bits before the number, and the right shift those after it.
     */
    private static long numberAt(byte[] bytes, long firstBit, int width) {
        int offset = Math.min((int) (firstBit / Byte.SIZE), bytes.length - Long.BYTES);
        long word = (long) BYTES_AS_LONGS.get(bytes, offset);
        return word << (firstBit - (long) offset * Byte.SIZE) >>> (Long.SIZE - width);
    }

    private static byte[] atLeastOneWord(byte[] bytes) {
        return bytes.length < Long.BYTES ? Arrays.copyOf(bytes, Long.BYTES) : bytes;
    }

    /**
     * Narrows stored numbers that will be used as indexes.
     *
     * @throws FormatException unless all are at least 0 and below {@code limit}
     */
    public static int[] toInts(long[] numbers, int limit) {
        int[] ints = new int[numbers.length];
        long signs = 0;
        for (int i = 0; i < numbers.length; i++) {
            signs |= negativeUnlessBelow(limit, numbers[i]);
            ints[i] = (int) numbers[i];
        }
        FormatException.check(signs >= 0, OUT_OF_RANGE);
        return ints;
    }

    /**
     * A number is out of range exactly if it, or its distance to {@code limit - 1}, is negative. Callers collect these
     * sign bits with OR, so that one check after a loop replaces two branches for each number.
     */
    private static long negativeUnlessBelow(int limit, long number) {
        return number | (limit - 1L - number);
    }
}
