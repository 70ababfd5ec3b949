package io.tidemark.rollup.ids;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * A blocked Bloom filter for hashes that are already uniform. A hash sets two bits in each of four adjacent words, so a
 * look-up costs one cache miss. About one absent hash in 5,000 is a false positive.
 *
 * <p>To save memory, a filter can be {@linkplain #folded folded} to half its size. It still contains all its hashes,
 * but one absent hash in 200 is then a false positive, and after a second fold one in ten.
 *
 * <p>Filters are stored with their runs, unfolded, so the choice of bits must never change.
 */
final class BloomFilter {
    private static final int BITS_PER_HASH = 24;
    private static final int BLOCK_WORDS = 4;
    /** After a third fold, most absent hashes would be false positives. */
    private static final int MAX_FOLDS = 2;

    private final long[] words;
    private final int unfoldedBlocks;
    private final int folds;

    private BloomFilter(long[] words, int unfoldedBlocks, int folds) {
        this.words = words;
        this.unfoldedBlocks = unfoldedBlocks;
        this.folds = folds;
    }

    static BloomFilter ofStored(long[] words) {
        return new BloomFilter(words, words.length / BLOCK_WORDS, 0);
    }

    static BloomFilter of(long[] hashes) {
        BloomFilter filter =
                ofStored(new long[BLOCK_WORDS * (1 + hashes.length * BITS_PER_HASH / (BLOCK_WORDS * Long.SIZE))]);
        for (long hash : hashes) {
            for (int word = 0; word < BLOCK_WORDS; word++) {
                filter.words[filter.blockStart(hash) + word] |= mask(hash, word);
            }
        }
        return filter;
    }

    boolean mayContain(long hash) {
        int blockStart = blockStart(hash);
        long missing = 0;
        for (int word = 0; word < BLOCK_WORDS; word++) {
            missing |= mask(hash, word) & ~words[blockStart + word];
        }
        return missing == 0;
    }

    /** A filter of half the size, in which each block has the bits of two neighbouring blocks of this one. */
    BloomFilter folded() {
        int blocks = words.length / BLOCK_WORDS;
        long[] half = new long[BLOCK_WORDS * ((blocks + 1) / 2)];
        for (int block = 0; block < blocks; block++) {
            for (int word = 0; word < BLOCK_WORDS; word++) {
                half[BLOCK_WORDS * (block / 2) + word] |= words[BLOCK_WORDS * block + word];
            }
        }
        return new BloomFilter(half, unfoldedBlocks, folds + 1);
    }

    int folds() {
        return folds;
    }

    boolean canFold() {
        return folds < MAX_FOLDS;
    }

    /** The backing array, not a copy. */
    long[] words() {
        return words;
    }

    long memoryBytes() {
        return (long) Long.BYTES * words.length;
    }

    /**
     * The index of the first word of a hash's block. Multiplying the top 32 bits by the number of blocks and keeping
     * the high half scales them to that range, without a division. Each fold has halved the block's number.
     */
    private int blockStart(long hash) {
        return BLOCK_WORDS * (int) (((hash >>> 32) * unfoldedBlocks) >>> (32 + folds));
    }

    /**
     * The two bits that a hash sets in one word of its block. The hash is mixed again so that the bits do not depend on
     * the block. Each word uses 12 bits of the result, as two positions of 6 bits. No masking is needed, because Java
     * shifts a long by only the low 6 bits of the distance.
     */
    private static long mask(long hash, int word) {
        long positions = HashCommon.murmurHash3(hash) >>> (12 * word);
        return (1L << positions) | (1L << (positions >>> 6));
    }
}
