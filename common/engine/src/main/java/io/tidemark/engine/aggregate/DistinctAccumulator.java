package io.tidemark.engine.aggregate;

import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.table.ValueDecoder;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.storage.column.BitPacking;
import java.io.ByteArrayOutputStream;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Map;
import net.agkn.hll.HLL;
import net.agkn.hll.HLLType;
import org.jspecify.annotations.Nullable;

/**
 * Counts the distinct values of a field with a HyperLogLog sketch for each cell. Up to 1,280 values a sketch lists their
 * hashes, and the count is exact. {@link HllFormat} has the sketches' parameters and their stored format.
 */
public final class DistinctAccumulator extends Accumulator {
    // The memory that the library's objects take: for any sketch, and for each hash in one that is still a list.
    private static final int EMPTY_SKETCH_BYTES = 450;
    private static final int BYTES_PER_LISTED_HASH = 20;

    /** A sketch is largest just before it changes from a list to registers, at one hash for each 8 bytes of those. */
    private static final int MAX_SKETCH_BYTES =
            EMPTY_SKETCH_BYTES + BYTES_PER_LISTED_HASH * HllFormat.FULL_BYTES / Long.BYTES;

    private static final int MAX_RECENT_PAIRS = 1 << 15;

    /** 2^64 divided by the golden ratio. Multiplying by it spreads consecutive cell numbers over all 64 bits. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** The size of a compressed reference. */
    private static final long REFERENCE_BYTES = 4;

    private final String field;
    private @Nullable HLL[] sketchesByCell = {};

    /**
     * Fingerprints of the pairs of a cell and a value that were added recently. Most events repeat such a pair, and
     * checking here is far cheaper than adding it to a sketch again. The length is a power of two, and a fingerprint's
     * low bits choose its slot. One that is overwritten only costs a redundant addition.
     */
    private long[] recentPairs = {};

    private long sketchBytes;

    /** The library allocates without asking, so memory for the sketches is reserved ahead of {@link #sketchBytes}. */
    private long reservedBytes;

    DistinctAccumulator(String field, MemoryAccount account) {
        super(account);
        this.field = field;
    }

    /** The number of distinct values in a cell. */
    public long estimate(int cell) {
        HLL sketch = sketchesByCell[cell];
        if (sketch == null) {
            return 0;
        }
        // Within this range the library changes from one formula to another, and counts up to 3% too many.
        long estimate = sketch.cardinality();
        boolean isBiased = estimate > 2 * HllFormat.REGISTERS && estimate < 5 * HllFormat.REGISTERS;
        return isBiased ? unbiasedEstimate(sketch) : estimate;
    }

    /**
     * Ertl's improved estimator (arXiv:1702.01284), which uses one formula for all sizes. With m registers, of which a
     * share x are empty, it is m^2 / (2 ln 2 * (m * sigma(x) + the sum of 2^-r over the other registers r)), where
     * sigma(x) = x + x^2 + 2x^4 + 4x^8 + ... The paper's term for saturated registers is left out: none are, at these sizes.
     */
    private static long unbiasedEstimate(HLL sketch) {
        double registerCount = HllFormat.REGISTERS;
        double sum = 0;
        int emptyCount = 0;
        for (long register : HllFormat.registers(sketch)) {
            sum += register == 0 ? 0 : Math.scalb(1.0, (int) -register);
            emptyCount += register == 0 ? 1 : 0;
        }
        // Adds m * sigma(x), term by term, until the terms no longer matter.
        double power = emptyCount / registerCount;
        sum += emptyCount;
        for (double weight = registerCount; power > 1e-12; weight *= 2) {
            power *= power;
            sum += weight * power;
        }
        return Math.round(registerCount * registerCount / (2 * Math.log(2) * sum));
    }

    @Override
    void ensureCapacity(int cellCount) {
        if (sketchesByCell.length < cellCount) {
            int length = grownCapacity(sketchesByCell.length, cellCount);
            account.reserve(REFERENCE_BYTES * (length - sketchesByCell.length));
            sketchesByCell = Arrays.copyOf(sketchesByCell, length);
        }
    }

    @Override
    void add(EventSelection events, int[] cells, ScanBuffers scratch) {
        LongBuffer hashes = events.hashesByRow(field);
        if (!hashes.hasRemaining()) {
            return;
        }
        int size = events.size();
        if (recentPairs.length < Math.min(MAX_RECENT_PAIRS, size)) {
            int nextPowerOfTwo = Integer.highestOneBit(size) * 2;
            recentPairs = account.resize(recentPairs, Math.min(MAX_RECENT_PAIRS, nextPowerOfTwo));
        }
        int[] rows = events.positions();
        for (int i = 0, mask = recentPairs.length - 1; i < size; i++) {
            long hash = hashes.get(rows[i]);
            long pair = hash + cells[i] * GOLDEN_RATIO;
            if (recentPairs[(int) pair & mask] != pair && hash != ValueDecoder.HASH.missing()) {
                recentPairs[(int) pair & mask] = pair;
                HLL sketch = sketchToChange(cells[i]);
                sketchBytes -= bytesOf(sketch);
                sketch.addRaw(hash);
                sketchBytes += bytesOf(sketch);
            }
        }
    }

    @Override
    void merge(Accumulator other, int[] targets, int count, ScanBuffers scratch) {
        @Nullable HLL[] otherSketches = ((DistinctAccumulator) other).sketchesByCell;
        for (int i = 0; i < count; i++) {
            HLL addition = otherSketches[i];
            if (addition != null && targets[i] != SKIP) {
                HLL sketch = sketchToChange(targets[i]);
                sketchBytes -= bytesOf(sketch);
                sketch.union(addition);
                sketchBytes += bytesOf(sketch);
            }
        }
    }

    /** A cell's sketch, created if need be, with enough memory reserved for any one change to it. */
    private HLL sketchToChange(int cell) {
        reserveForOneChange();
        HLL sketch = sketchesByCell[cell];
        if (sketch == null) {
            sketch = HllFormat.newSketch();
            sketchesByCell[cell] = sketch;
            sketchBytes += bytesOf(sketch);
        }
        return sketch;
    }

    private void reserveForOneChange() {
        if (reservedBytes - sketchBytes < MAX_SKETCH_BYTES) {
            // The extra sixteenth keeps the number of calls to the account small as the sketches grow.
            long moreBytes = MAX_SKETCH_BYTES + sketchBytes / 16;
            account.reserve(moreBytes);
            reservedBytes += moreBytes;
        }
    }

    private static long bytesOf(HLL sketch) {
        return EMPTY_SKETCH_BYTES
                + (sketch.getType() == HLLType.FULL
                        ? HllFormat.FULL_BYTES
                        : BYTES_PER_LISTED_HASH * sketch.cardinality());
    }

    @Override
    void finish() {
        super.finish();
        recentPairs = new long[0];
    }

    @Override
    void write(int cellCount, Map<String, byte[]> vectors) {
        ByteArrayOutputStream sketches = new ByteArrayOutputStream();
        int[] lengths = new int[cellCount];
        for (int cell = 0; cell < cellCount; cell++) {
            HLL sketch = sketchesByCell[cell];
            byte[] bytes = sketch == null ? new byte[0] : sketch.toBytes();
            sketches.writeBytes(bytes);
            lengths[cell] = bytes.length;
        }
        if (sketches.size() > 0) {
            vectors.put(HllFormat.lengthsVectorOf(field), BitPacking.pack(lengths, cellCount));
            vectors.put(HllFormat.vectorOf(field), sketches.toByteArray());
        }
    }

    @Override
    void read(int cellCount, Map<String, byte[]> vectors) {
        byte[] sketches = vectors.get(HllFormat.vectorOf(field));
        if (sketches == null) {
            return;
        }
        int[] lengths = HllFormat.lengths(vectors, field, sketches.length);
        checkVectorLengths(lengths.length == cellCount
                && Arrays.stream(lengths).asLongStream().sum() == sketches.length);
        for (int cell = 0, offset = 0; cell < cellCount; cell++) {
            if (lengths[cell] > 0) {
                reserveForOneChange();
                HLL sketch = HllFormat.decode(Arrays.copyOfRange(sketches, offset, offset + lengths[cell]));
                sketchesByCell[cell] = sketch;
                sketchBytes += bytesOf(sketch);
            }
            offset += lengths[cell];
        }
    }

    @Override
    public long memoryBytes() {
        return sketchBytes + REFERENCE_BYTES * sketchesByCell.length + (long) Long.BYTES * recentPairs.length;
    }
}
