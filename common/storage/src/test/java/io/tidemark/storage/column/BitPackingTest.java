package io.tidemark.storage.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BitPackingTest {

    @Test
    void aRangeOfNumbersIsUnpackedWithoutTheOthers() {
        byte[] packed = BitPacking.pack(new int[] {99, 5, 1, 6, 99}, 5);

        assertThat(BitPacking.unpackInts(packed, 1, 4, 7)).containsExactly(5, 1, 6);
        assertThat(BitPacking.unpackInts(packed, 5, 5, 7)).isEmpty();
    }

    @Test
    void numbersFollowTheHeaderAtTheWidthOfTheLargest() {
        // 101 001 110, padded with zeros.
        assertThat(pack(5, 1, 6)).asHexString().isEqualTo("03" + "00000003" + "A700");
    }

    @Test
    void numbersThatOftenRepeatGetWholeBytes() {
        assertThat(pack(5, 5, 5)).asHexString().isEqualTo("08" + "00000003" + "050505");
    }

    @Test
    void negativeNumberTakesAWholeLong() {
        assertThat(pack(-2)).asHexString().isEqualTo("40" + "00000001" + "FFFFFFFFFFFFFFFE");
    }

    @Test
    void numbersOfEveryWidthComeBack() {
        Random random = new Random(7);
        for (int width = 1; width <= Long.SIZE; width++) {
            int shift = Long.SIZE - width;
            long[] numbers =
                    random.longs(random.nextInt(40)).map(bits -> bits >>> shift).toArray();
            assertThat(BitPacking.unpackLongs(pack(numbers))).isEqualTo(numbers);
        }
    }

    @Test
    void intsOfEveryWidthComeBack() {
        Random random = new Random(7);
        for (int width = 1; width < Integer.SIZE - 1; width++) {
            int[] numbers = random.ints(random.nextInt(40), 0, 1 << width).toArray();
            assertThat(BitPacking.unpackInts(BitPacking.pack(numbers, numbers.length), 1 << width))
                    .isEqualTo(numbers);
        }
    }

    @Test
    void ascendingNumbersAreStoredAsTheirGaps() {
        long[] ascending = {100, 101, 105};

        byte[] packed = BitPacking.packGaps(i -> ascending[i], ascending.length);

        assertThat(BitPacking.unpackLongs(packed)).containsExactly(100, 1, 4);
        assertThat(BitPacking.unpackGaps(packed)).containsExactly(100, 101, 105);
    }

    @Test
    void intsMustBeFromZeroToBelowTheLimit() {
        assertThat(BitPacking.unpackInts(pack(0, 4), 5)).containsExactly(0, 4);
        assertThatExceptionOfType(FormatException.class).isThrownBy(() -> BitPacking.unpackInts(pack(0, 5), 5));
        assertThatExceptionOfType(FormatException.class).isThrownBy(() -> BitPacking.unpackInts(pack(-1, 4), 5));
    }

    @Test
    void truncatedBytesAreRejected() {
        byte[] truncated = Arrays.copyOf(pack(5, 1, 6), 6);

        assertThatExceptionOfType(FormatException.class).isThrownBy(() -> BitPacking.unpackLongs(truncated));
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> BitPacking.unpackHeaderless(truncated, 5, 3, 3));
    }

    private static byte[] pack(long... numbers) {
        return BitPacking.pack(numbers, numbers.length);
    }
}
