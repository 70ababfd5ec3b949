package io.tidemark.rollup.ids;

import io.tidemark.storage.postgres.data.IdStore;
import io.tidemark.storage.postgres.data.IdStore.Block;
import io.tidemark.storage.postgres.data.IdStore.IdRun;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stored run of hashes with its index, which is small enough to keep in memory.
 *
 * @param fences the first hash of each block
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SortedRun(IdRun run, long[] fences) {
    static SortedRun read(IdRun run, IdStore store) {
        return new SortedRun(run, store.fences(run));
    }

    /** Sorts the hashes in place, and stores them with their Bloom filter and fences. */
    static SortedRun write(IdRun run, long[] hashes, IdStore store) {
        LongArrays.radixSort(hashes);
        long[] fences = new long[(hashes.length + IdStore.BLOCK_HASHES - 1) / IdStore.BLOCK_HASHES];
        Arrays.setAll(fences, block -> hashes[block * IdStore.BLOCK_HASHES]);
        store.add(run, filter(run, hashes).words(), fences, hashes);
        return new SortedRun(run, fences);
    }

    static BloomFilter filter(IdRun run, long[] hashes) {
        return BloomFilter.of(
                Arrays.stream(hashes).map(hash -> filterHash(run, hash)).toArray());
    }

    boolean mayContain(BloomFilter filter, long hash) {
        return filter.mayContain(filterHash(run, hash));
    }

    /**
     * The Bloom filter picks a block by a hash's top bits. A merged run covers a narrow range, in which those bits
     * hardly vary, so the two halves of the hash are swapped.
     */
    private static long filterHash(IdRun run, long hash) {
        return run.isMerged() ? Long.rotateLeft(hash, Integer.SIZE) : hash;
    }

    /** Adds to {@code hashes} those of this run's hashes that lie in the range of another run. */
    void addWithin(IdRun range, IdStore store, LongList hashes) {
        if (!run.overlaps(range)) {
            return;
        }
        List<Block> blocks = IntStream.rangeClosed(blockOf(range.lowest()), blockOf(range.highest()))
                .mapToObj(number -> new Block(run.revision(), number))
                .toList();
        store.read(blocks, hash -> {
            if (range.covers(hash)) {
                hashes.add(hash);
            }
        });
    }

    /**
     * Adds to {@code candidates} those of the ids that this run may contain.
     *
     * @param filter the run's filter, or null if it is not in memory
     */
    void findCandidates(long[] sortedIds, @Nullable BloomFilter filter, DuplicateCandidates candidates) {
        int found = Arrays.binarySearch(sortedIds, run.lowest());
        // For an absent key the search returns -(index of the next greater id) - 1.
        for (int i = found >= 0 ? found : -found - 1; i < sortedIds.length && run.covers(sortedIds[i]); i++) {
            long id = sortedIds[i];
            if (filter == null || mayContain(filter, id)) {
                candidates.add(id, new Block(run.revision(), blockOf(id)));
            }
        }
    }

    /** The only block that could contain a hash. */
    int blockOf(long hash) {
        int fence = Arrays.binarySearch(fences, hash);
        // For an absent key the search returns -(index of the next greater fence) - 1. The hash belongs in the block
        // before that fence.
        return fence >= 0 ? fence : Math.max(0, -fence - 2);
    }
}
