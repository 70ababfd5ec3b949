package io.tidemark.storage.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntColumnTest {

    @ParameterizedTest
    @CsvSource({"0, 0", "255, 1", "256, 2", "65535, 2", "65536, 4", "2147483646, 4"})
    void numbersAreHeldInTheNarrowestArrayThatFits(int highest, int bytesEach) {
        IntColumn column = IntColumn.of(new int[] {0, highest, 0, 0, 0, 0, 0, 0}, 8);
        int[] indexes = {1, 0, 1};

        column.gather(indexes, 3, indexes);

        assertThat(indexes).containsExactly(highest, 0, highest);
        int[] viewed = IntColumn.wrap(column.bytes(), column.limit()).toArray(2);
        assertThat(viewed).containsExactly(0, highest);
        assertThat(column.limit()).isEqualTo(highest + 1);
        assertThat(column.memoryBytes()).isEqualTo(8L * bytesEach);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 70_000})
    void ascendingIndexesAreReadAlikeWithAndWithoutGaps(int unit) {
        IntColumn column = IntColumn.of(new int[] {0, unit, 2 * unit, 3 * unit}, 4);
        int[] negated =
                IntStream.range(0, column.limit()).map(number -> -number).toArray();
        int[] out = new int[2];

        for (int last : new int[] {2, 3}) {
            column.gatherAscending(new int[] {1, last}, 2, out);
            assertThat(out).containsExactly(unit, last * unit);
            assertThat(column.gatherMapped(new int[] {1, last}, 2, negated, out))
                    .isNegative();
            assertThat(out).containsExactly(-unit, -last * unit);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 128, 255, 32_768, 65_535, 65_536, 2_147_483_646})
    void aSearchFindsWhatAPlainLoopDoes(int highest) {
        Random random = new Random(highest);
        int[] choices = {0, Math.min(1, highest), highest / 2, Math.max(0, highest - 1), highest};
        for (int trial = 0; trial < 200; trial++) {
            int[] numbers = random.ints(random.nextInt(200), 0, choices.length)
                    .map(i -> choices[i])
                    .toArray();
            int to = random.nextInt(numbers.length + 1);
            int from = random.nextInt(to + 1);
            int wanted = trial % 10 == 0 ? highest + 1 : choices[random.nextInt(choices.length)];
            int[] found = new int[to - from];

            int count = IntColumn.of(numbers, numbers.length).indexesOf(wanted, from, to, found);

            assertThat(Arrays.copyOf(found, count))
                    .containsExactly(IntStream.range(from, to)
                            .filter(i -> numbers[i] == wanted)
                            .toArray());
        }
    }
}
