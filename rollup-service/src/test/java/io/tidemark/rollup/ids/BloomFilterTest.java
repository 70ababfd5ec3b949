package io.tidemark.rollup.ids;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest {
    /** Filters are stored, so other bits would make a worker miss the ids that an earlier release has seen. */
    @Test
    void theBitsOfAHashNeverChange() {
        // MurmurHash3's finalizer turns 42 into 0x810879608e4259cc. These are its lowest eight groups of six bits.
        assertThat(BloomFilter.of(new long[] {42}).words())
                .containsExactly(
                        (1L << 12) | (1L << 39),
                        (1L << 37) | (1L << 16),
                        (1L << 14) | (1L << 2),
                        (1L << 22) | (1L << 30));
    }

    @Test
    void theTopBitsOfAHashChooseItsBlock() {
        // Eleven hashes need two blocks of four words.
        long[] hashes = LongStream.rangeClosed(-11, -1).toArray();

        BloomFilter filter = BloomFilter.of(hashes);

        assertThat(filter.words()).hasSize(8).startsWith(0, 0, 0, 0);
        assertThat(LongStream.of(hashes)).allMatch(filter::mayContain);
        assertThat(filter.mayContain(1)).isFalse();
    }

    /** The sizes give odd and even numbers of blocks. */
    @ParameterizedTest
    @ValueSource(ints = {1, 11, 25, 50_000, 50_010})
    void aFoldedFilterKeepsItsHashesAndStillRulesOutMostOthers(int size) {
        var random = new SplittableRandom(size);
        long[] hashes = random.longs(size).toArray();
        BloomFilter whole = BloomFilter.of(hashes);

        BloomFilter half = whole.folded();
        BloomFilter quarter = half.folded();

        assertThat(LongStream.of(hashes)).allMatch(half::mayContain).allMatch(quarter::mayContain);
        assertThat(quarter.memoryBytes()).isLessThanOrEqualTo(whole.memoryBytes() / 4 + 32);
        assertThat(random.longs(100_000).filter(half::mayContain).count()).isLessThan(1_000);
        assertThat(random.longs(100_000).filter(quarter::mayContain).count()).isLessThan(15_000);
    }

    @Test
    void anEmptyFilterContainsNothing() {
        assertThat(BloomFilter.of(new long[0]).mayContain(42)).isFalse();
    }
}
