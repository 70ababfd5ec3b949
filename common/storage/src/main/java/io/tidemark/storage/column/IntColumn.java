package io.tidemark.storage.column;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * An immutable column of non-negative ints, such as dictionary ids, each held in as few bytes as the highest needs. The
 * bytes lie on the heap or in a memory-mapped file.
 *
 * <p>The subclasses repeat the same loops on purpose. Within each copy, {@code get} has only one possible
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

    /** As {@link #gather}, for indexes that are strictly ascending. It is twice as fast if they have no gaps. */
    public void gatherAscending(int[] indexes, int count, int[] out) {
        if (hasNoGaps(indexes, count)) {
            copy(indexes[0], count, out);
        } else {
            gather(indexes, count, out);
        }
    }

    /**
     * As {@link #gatherAscending}, but sets {@code out[i]} to {@code map[get(indexes[i])]}. Returns the OR of all of those.
     */
    public abstract int gatherMapped(int[] indexes, int count, int[] map, int[] out);

    /** A copy of the first {@code count} numbers. */
    public int[] toArray(int count) {
        int[] numbers = new int[count];
        copy(0, count, numbers);
        return numbers;
    }

    abstract void copy(int from, int count, int[] out);

    static boolean hasNoGaps(int[] ascending, int count) {
        return count > 0 && ascending[count - 1] - ascending[0] == count - 1;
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
        public int gatherMapped(int[] indexes, int count, int[] map, int[] out) {
            Arrays.fill(out, 0, count, map[0]);
            return map[0];
        }

        @Override
        void copy(int from, int count, int[] out) {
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
        /** By the bytes of a lane, a 1 in each lane. Multiplying by it copies a number into every lane. */
        private static final long[] ONES_BY_WIDTH = {0, 0x0101010101010101L, 0x0001000100010001L, 0, 0x0000000100000001L
        };

        /** Multiplying by one of these moves the lanes' top bits next to each other, at the top of the long. */
        private static final long[] COLLECTORS_BY_WIDTH = {
            0, 0x0002040810204081L, 0x0000200040008001L, 0, 0x0000000080000001L
        };

        final ByteBuffer bytes;
        private final int bytesEach;

        Packed(ByteBuffer bytes, int bytesEach, int limit) {
            super(limit);
            this.bytes = bytes.order(LITTLE_ENDIAN);
            this.bytesEach = bytesEach;
        }

        /**
         * Whether a row matches is unpredictable, and a wrong guess costs the processor more than testing dozens of rows.
         * So the matches of 64 rows are collected as bits, without a branch, and only then listed.
         */
        @Override
        public int indexesOf(int number, int from, int to, int[] out) {
            if (number >= limit() || from >= to) {
                return 0;
            }
            int count = 0;
            for (int start = from / Long.SIZE * Long.SIZE; start < to; start += Long.SIZE) {
                long rows = rowsWith(number, start / Byte.SIZE * bytesEach, Math.min(Long.SIZE, to - start));
                rows &= -1L << Math.max(0, from - start);
                // Each turn takes the lowest set bit, and then clears it.
                for (; rows != 0; rows &= rows - 1) {
                    out[count++] = start + Long.numberOfTrailingZeros(rows);
                }
            }
            return count;
        }

        /**
         * A bit for each of up to 64 rows, set if the row holds the number.
         *
         * <p>It treats each long as a row of <em>lanes</em>, one for each number. An XOR turns the lanes that hold the
         * wanted number into 0. Adding 0111... to a lane's lower bits carries into its top bit unless they are all 0. So
         * the lanes that are 0 are those whose top bit is set neither in that sum nor in the lane itself.
         */
        private long rowsWith(int number, int firstWord, int rowCount) {
            int lanesPerWord = Long.BYTES >> (bytesEach / 2);
            long ones = ONES_BY_WIDTH[bytesEach];
            long wanted = ones * number;
            long lowerBits = ~(ones << (bytesEach * Byte.SIZE - 1));
            long collector = COLLECTORS_BY_WIDTH[bytesEach];
            long rows = 0;
            for (int row = 0, word = firstWord; row < rowCount; row += lanesPerWord, word++) {
                long lanes = bytes.getLong(word * Long.BYTES) ^ wanted;
                long topBits = ~(((lanes & lowerBits) + lowerBits) | lanes | lowerBits);
                rows |= (topBits * collector) >>> (Long.SIZE - lanesPerWord) << row;
            }
            return rows & (-1L >>> (Long.SIZE - rowCount));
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

        @Override
        public int gatherMapped(int[] indexes, int count, int[] map, int[] out) {
            int bits = 0;
            if (hasNoGaps(indexes, count)) {
                for (int i = 0, from = indexes[0]; i < count; i++) {
                    int mapped = map[get(from + i)];
                    out[i] = mapped;
                    bits |= mapped;
                }
            } else {
                for (int i = 0; i < count; i++) {
                    int mapped = map[get(indexes[i])];
                    out[i] = mapped;
                    bits |= mapped;
                }
            }
            return bits;
        }

        @Override
        void copy(int from, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(from + i);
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

        @Override
        public int gatherMapped(int[] indexes, int count, int[] map, int[] out) {
            int bits = 0;
            if (hasNoGaps(indexes, count)) {
                for (int i = 0, from = indexes[0]; i < count; i++) {
                    int mapped = map[get(from + i)];
                    out[i] = mapped;
                    bits |= mapped;
                }
            } else {
                for (int i = 0; i < count; i++) {
                    int mapped = map[get(indexes[i])];
                    out[i] = mapped;
                    bits |= mapped;
                }
            }
            return bits;
        }

        @Override
        void copy(int from, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(from + i);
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

        @Override
        public int gatherMapped(int[] indexes, int count, int[] map, int[] out) {
            int bits = 0;
            if (hasNoGaps(indexes, count)) {
                for (int i = 0, from = indexes[0]; i < count; i++) {
                    int mapped = map[get(from + i)];
                    out[i] = mapped;
                    bits |= mapped;
                }
            } else {
                for (int i = 0; i < count; i++) {
                    int mapped = map[get(indexes[i])];
                    out[i] = mapped;
                    bits |= mapped;
                }
            }
            return bits;
        }

        @Override
        void copy(int from, int count, int[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = get(from + i);
            }
        }
    }
}
