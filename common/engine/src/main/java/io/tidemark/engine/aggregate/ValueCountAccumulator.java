package io.tidemark.engine.aggregate;

import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.table.ValueDecoder;
import io.tidemark.memory.MemoryAccount;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Counts a field's values by their 64-bit hashes, for an aggregator that has a single cell. It takes at most eight bytes
 * for each event, however long the values are.
 *
 * <p>One set of millions of hashes would miss the processor's cache on every addition. So each table's hashes are only
 * sorted into partitions, and {@link #count} then takes one partition at a time, with a set that is small.
 */
public final class ValueCountAccumulator extends Accumulator {
    private static final int PARTITION_BITS = 8;
    private static final int PARTITIONS = 1 << PARTITION_BITS;
    private static final int RECENT_HASHES = 1 << 13;

    private final String field;
    private final List<Chunk> chunks = new ArrayList<>();

    /** Most events repeat a popular value, which is dropped if its hash is still in its slot here. */
    private long[] recentHashes = {};

    private boolean hasMissing;

    /** One table's hashes, by partition. One more element of {@code starts} holds where the last partition ends. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(long[] hashes, int[] starts) {
        long memoryBytes() {
            return (long) Long.BYTES * hashes.length + (long) Integer.BYTES * starts.length;
        }
    }

    ValueCountAccumulator(String field, MemoryAccount account) {
        super(account);
        this.field = field;
    }

    public int count() {
        int count = hasMissing ? 1 : 0;
        LongOpenHashSet distinct = new LongOpenHashSet(0, LongOpenHashSet.VERY_FAST_LOAD_FACTOR);
        for (int partition = 0; partition < PARTITIONS; partition++) {
            distinct.clear();
            for (Chunk chunk : chunks) {
                for (int i = chunk.starts[partition]; i < chunk.starts[partition + 1]; i++) {
                    distinct.add(chunk.hashes[i]);
                }
            }
            count += distinct.size();
        }
        return count;
    }

    @Override
    void ensureCapacity(int cellCount) {
        if (cellCount > 1) {
            throw new UnsupportedOperationException("Values cannot be counted by group or by bucket");
        }
    }

    @Override
    void add(EventSelection events, int[] cells, ScanBuffers scratch) {
        LongBuffer hashesByRow = events.hashesByRow(field);
        if (!hashesByRow.hasRemaining()) {
            hasMissing = true;
            return;
        }
        if (recentHashes.length == 0) {
            recentHashes = account.resize(recentHashes, RECENT_HASHES);
        }
        int[] rows = events.positions();
        int[] keptRows = scratch.take(events.size());
        int[] starts = new int[PARTITIONS + 1];
        int keptCount = 0;
        for (int i = 0, size = events.size(); i < size; i++) {
            long hash = hashesByRow.get(rows[i]);
            int slot = (int) hash & (RECENT_HASHES - 1);
            int isNew = hash != recentHashes[slot] && hash != ValueDecoder.HASH.missing() ? 1 : 0;
            hasMissing |= hash == ValueDecoder.HASH.missing();
            recentHashes[slot] = hash;
            keptRows[keptCount] = rows[i];
            keptCount += isNew;
            starts[partitionOf(hash) + 1] += isNew;
        }
        chunks.add(toChunk(hashesByRow, keptRows, keptCount, starts));
    }

    /** Finishes a counting sort. {@code starts} arrives with each partition's size in the next one's place. */
    private Chunk toChunk(LongBuffer hashesByRow, int[] rows, int count, int[] starts) {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            starts[partition + 1] += starts[partition];
        }
        account.reserve((long) Integer.BYTES * starts.length);
        long[] hashes = account.resize(new long[0], count);
        int[] next = starts.clone();
        for (int i = 0; i < count; i++) {
            long hash = hashesByRow.get(rows[i]);
            hashes[next[partitionOf(hash)]++] = hash;
        }
        return new Chunk(hashes, starts);
    }

    private static int partitionOf(long hash) {
        return (int) (hash >>> (Long.SIZE - PARTITION_BITS));
    }

    /** The chunks are shared and not copied, but are charged here too, since the other accumulator is about to go. */
    @Override
    void merge(Accumulator accumulator, int[] targets, int count, ScanBuffers scratch) {
        ValueCountAccumulator other = (ValueCountAccumulator) accumulator;
        account.reserve(other.memoryBytes());
        chunks.addAll(other.chunks);
        hasMissing |= other.hasMissing;
    }

    @Override
    void write(int cellCount, Map<String, byte[]> vectors) {
        throw new UnsupportedOperationException("Rollups do not count values");
    }

    @Override
    void read(int cellCount, Map<String, byte[]> vectors) {
        throw new UnsupportedOperationException("Rollups do not count values");
    }

    @Override
    public long memoryBytes() {
        return chunks.stream().mapToLong(Chunk::memoryBytes).sum() + (long) Long.BYTES * recentHashes.length;
    }
}
