package io.tidemark.rollup.ids;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.storage.postgres.data.IdStore.IdRun;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedRunTest {
    @ParameterizedTest
    @CsvSource({"-9223372036854775808, 9223372036854775807", "0, 72057594037927936"})
    void filterKnowsItsHashesAndFewOthersHoweverNarrowTheirRange(long lowest, long highest) {
        var random = new SplittableRandom(1);
        IdRun run = new IdRun(1, lowest, highest);
        long[] hashes = random.longs(100_000, lowest, highest).toArray();
        BloomFilter filter = SortedRun.filter(run, hashes);
        SortedRun sorted = new SortedRun(run, new long[0]);

        assertThat(Arrays.stream(hashes).allMatch(hash -> sorted.mayContain(filter, hash)))
                .isTrue();
        assertThat(random.longs(100_000, lowest, highest)
                        .filter(hash -> sorted.mayContain(filter, hash))
                        .count())
                .isLessThan(50);
    }

    @ParameterizedTest
    @CsvSource({"-5, 0", "10, 0", "19, 0", "20, 1", "29, 1", "30, 2", "99, 2"})
    void aHashBelongsInTheLastBlockThatStartsAtOrBeforeIt(long hash, int block) {
        SortedRun run = new SortedRun(IdRun.ofAnyHash(1), new long[] {10, 20, 30});

        assertThat(run.blockOf(hash)).isEqualTo(block);
    }
}
