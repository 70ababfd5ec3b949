package io.tidemark.storage.rollup;

import io.tidemark.model.measure.Count;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.PackedTexts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Some cells of one rollup, as a row of {@code rollups} stores them. A cell holds the measures of one value of the
 * rollup's dimension in one time slot. A large rollup has several parts.
 *
 * <p><b>Stored format.</b> The components are parallel: each has an entry for every cell, in the same order. Cells of
 * the same value are adjacent. For example, "/a" in hours 0 and 3 and no value in hour 1 are stored as the dictionary
 * "/a", the codes 1, 1, 2 (that is, the gaps 1, 0, 1) and the slots 0, 3, 1.
 *
 * @param slots each cell's minute or hour since the row's start, {@linkplain BitPacking bit-packed}. Empty if all are 0.
 * @param dictionary the dimension's values, as {@link PackedTexts}
 * @param codes each cell's code in the dictionary, ascending from 1 and bit-packed as gaps. Empty if every gap is 1. The
 *     code after the dictionary's last stands for a missing value.
 * @param vectors the measures' states by name, in formats that the engine's accumulators describe. A measure that is
 *     empty in every cell has no vectors.
 */
@SuppressWarnings("ArrayRecordComponent") // Bytes on their way to or from the database, never compared.
public record RollupPart(byte[] slots, byte[] dictionary, byte[] codes, Map<String, byte[]> vectors) {
    /** The version of the rollup format that this release writes, and the newest that it reads. */
    public static final int FORMAT = 1;

    // The memory that the objects around the bytes take.
    private static final long PART_OVERHEAD_BYTES = 200;
    private static final long VECTOR_OVERHEAD_BYTES = 100;

    /** The number of cells. Every cell has events, so the vector of event counts is never left out. */
    public int count() {
        return vectors.isEmpty() ? 0 : BitPacking.count(vectors.getOrDefault(Count.EVENTS.label(), new byte[0]));
    }

    /** The code of each cell. Codes of {@code limit} or more are corrupt. */
    public int[] codesByCell(int limit) {
        long[] unpacked =
                codes.length == 0 ? LongStream.rangeClosed(1, count()).toArray() : BitPacking.unpackGaps(codes);
        return BitPacking.toInts(unpacked, limit);
    }

    /** The codes that at least one cell has. */
    public BitSet codesInUse() {
        BitSet used = new BitSet();
        Arrays.stream(codesByCell(count() + 1)).forEach(used::set);
        return used;
    }

    /** The size before PostgreSQL compresses it. */
    public long bytes() {
        long vectorBytes =
                vectors.values().stream().mapToLong(vector -> vector.length).sum();
        return vectorBytes + slots.length + dictionary.length + codes.length;
    }

    public long memoryBytes() {
        return PART_OVERHEAD_BYTES + VECTOR_OVERHEAD_BYTES * vectors.size() + bytes();
    }
}
