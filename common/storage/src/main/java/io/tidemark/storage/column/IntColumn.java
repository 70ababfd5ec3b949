package io.tidemark.storage.column;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * An immutable column of non-negative ints, such as dictionary ids, each held in as few bytes as the highest needs. The
 * bytes lie on the heap or in a memory-mapped file.
 *
 * <p>The subclasses repeat the same {@link #gather} loop on purpose. Within each copy, {@code get} has only one possible
 * target and is inlined, so a scan makes one virtual call for a whole column. A shared loop in this class would make one
 * for every row.
 */
public abstract sealed class IntColumn {
    /** A column of any length whose every element is 0, as for a field that no event has. */
    public static final IntColumn ZEROS = new Zeros();

    private final int limit;

    private IntColumn(int limit) {
        this.limit = limit;
    }

    /** Copies the first {@code count} numbers. */
    public static IntColumn of(int[] numbers, int count) {
        int highest = 0;
        for (int i = 0; i < count; i++) {
            highest = Math.max(highest, numbers[i]);
        }
        if (highest == 0) {
            return ZEROS;
        }
        int bytesEach = bytesFor(highest);
        byte[] bytes = new byte[wordsFor(count, bytesEach) * Long.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        if (bytesEach == Byte.BYTES) {
            for (int i = 0; i < count; i++) {
                bytes[i] = (byte) numbers[i];
            }
        } else if (bytesEach == Character.BYTES) {
            for (int i = 0; i < count; i++) {
                buffer.putChar(i * Character.BYTES, (char) numbers[i]);
            }
        } else {
            buffer.asIntBuffer().put(numbers, 0, count);
        }
        return wrap(buffer, highest + 1);
    }

    /** A view of the {@link #bytes} of a column that had this {@link #limit}. Nothing is copied. */
    public static IntColumn wrap(ByteBuffer bytes, int limit) {
        if (limit == 1) {
            return ZEROS;
        }
        return switch (bytesFor(limit - 1)) {
            case Byte.BYTES -> new Bytes(bytes, limit);
            case Character.BYTES -> new Chars(bytes, limit);
            default -> new Ints(bytes, limit);
        };
    }

    private static int bytesFor(int highest) {
        return highest <= 0xFF ? Byte.BYTES : highest <= 0xFFFF ? Character.BYTES : Integer.BYTES;
    }

    private static int wordsFor(int count, int bytesEach) {
        return (count * bytesEach + Long.BYTES - 1) / Long.BYTES;
    }

    /** One more than the highest number. */
    public int limit() {
        return limit;
    }

    public abstract int get(int index);

    /** Sets {@code out[i]} to {@code get(indexes[i])} for each {@code i} below {@code count}. The arrays may be the same. */
    public abstract void gather(int[] indexes, int count, int[] out);

    /** A copy of the first {@code count} numbers. */
    public int[] toArray(int count) {
        int[] numbers = Indexes.identity(count);
        gather(numbers, count, numbers);
        return numbers;
    }

    /** Fills {@code out} with the indexes, from {@code from} to below {@code to}, that hold a number. Returns how many. */
    public abstract int indexesOf(int number, int from, int to, int[] out);

    /** The numbers in little-endian order, for {@link #wrap}. */
    public abstract ByteBuffer bytes();

    public long memoryBytes() {
        return bytes().capacity();
    }

    private static final class Zeros extends IntColumn {
        Zeros() {
            super(1);
        }

        @Override
        public int get(int index) {
            return 0;
        }

        @Override
        public void gather(int[] indexes, int count, int[] out) {
            Arrays.fill(out, 0, count, 0);
        }

        @Override
        public int indexesOf(int number, int from, int to, int[] out) {
            int count = number == 0 ? to - from : 0;
            for (int i = 0; i < count; i++) {
                out[i] = from + i;
            }
            return count;
        }

        @Override
        public ByteBuffer bytes() {
            return ByteBuffer.allocate(0);
        }
    }

    /** Numbers of one, two or four bytes. They are padded to whole longs, so that a search can read several at once. */
    private abstract static sealed class Packed extends IntColumn {
        final ByteBuffer bytes;
        private final int bytesEach;

        Packed(ByteBuffer bytes, int bytesEach, int limit) {
            super(limit);
            this.bytes = bytes.order(LITTLE_ENDIAN);
            this.bytesEach = bytesEach;
        }

        /**
         * Treats each long as a row of <em>lanes</em>, one for each number. An XOR turns the lanes that hold the wanted
         * number into 0. Adding 0111... to a lane's lower bits carries into its top bit unless they are all 0. So the
         * lanes that are 0 are those whose top bit is set neither in that sum nor in the lane itself.
         */
        @Override
        public int indexesOf(int number, int from, int to, int[] out) {
            if (number >= limit()) {
                return 0;
            }
            int laneBits = bytesEach * Byte.SIZE;
            // A 1 in each lane, such as 0x0001000100010001. Multiplying by it copies a number into every lane.
            long ones = Long.divideUnsigned(-1L, (1L << laneBits) - 1);
            long wanted = ones * number;
            long lowerBits = ones * ((1L << (laneBits - 1)) - 1);
            int log2BytesEach = Integer.numberOfTrailingZeros(bytesEach);
            int count = 0;
            for (int word = from * bytesEach / Long.BYTES, end = wordsFor(to, bytesEach); word < end; word++) {
                long lanes = bytes.getLong(word * Long.BYTES) ^ wanted;
                long matches = ~(((lanes & lowerBits) + lowerBits) | lanes | lowerBits);
                // Each turn takes the lowest set bit, and then clears it.
                for (; matches != 0; matches &= matches - 1) {
                    int index = (word * Long.BYTES + Long.numberOfTrailingZeros(matches) / Byte.SIZE) >> log2BytesEach;
                    if (index >= from && index < to) {
                        out[count++] = index;
                    }
                }
            }
            return count;
        }

        @Override
        public ByteBuffer bytes() {
            return bytes.duplicate();
        }
    }

    private static final class Bytes extends Packed {
        Bytes(ByteBuffer bytes, int limit) {
            super(bytes, Byte.BYTES, limit);
        }

        @Override
        public int get(int index) {
            return bytes.get(index) & 0xFF;
        }

        @Override
        public void gather(int[] indexes, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(indexes[i]);
            }
        }
    }

    /** Uses {@code char} because it is unsigned, unlike {@code short}. */
    private static final class Chars extends Packed {
        Chars(ByteBuffer bytes, int limit) {
            super(bytes, Character.BYTES, limit);
        }

        @Override
        public int get(int index) {
            return bytes.getChar(index * Character.BYTES);
        }

        @Override
        public void gather(int[] indexes, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(indexes[i]);
            }
        }
    }

    private static final class Ints extends Packed {
        Ints(ByteBuffer bytes, int limit) {
            super(bytes, Integer.BYTES, limit);
        }

        @Override
        public int get(int index) {
            return bytes.getInt(index * Integer.BYTES);
        }

        @Override
        public void gather(int[] indexes, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(indexes[i]);
            }
        }
    }
}
