package io.tidemark.engine.execution;

import io.tidemark.engine.aggregate.Accumulator;
import io.tidemark.engine.aggregate.AggregateCells;
import io.tidemark.engine.aggregate.RollupDecoder;
import io.tidemark.engine.plan.Aggregation;
import io.tidemark.engine.plan.RollupRead;
import io.tidemark.engine.scan.cache.DecodedColumns;
import io.tidemark.engine.scan.cache.SiteCache;
import io.tidemark.engine.scan.selection.FilterEvaluator;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.selection.SelectedRows;
import io.tidemark.memory.MemoryScope;
import io.tidemark.model.measure.Measure;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.read.SegmentReader;
import io.tidemark.storage.rollup.RollupPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Merges stored rollups into the result of one aggregation. It fetches several rollups in a round trip, and decodes only
 * the measures that the aggregation needs. Both the stored bytes and what was decoded stay on the heap, and the
 * stored bytes in the disk cache too.
 */
final class RollupReader {
    private static final int READ_AHEAD_ROLLUPS = 32;
    private static final long READ_AHEAD_BYTES = 2 << 20;

    private final SiteSnapshot snapshot;
    private final SiteCache cache;
    private final RollupFiles files;
    private final FilterEvaluator filters;

    /** Rollups that were fetched ahead of their turn. */
    private final Map<RollupRead.Key, List<RollupPart>> prefetched = new HashMap<>();

    private final MemoryScope prefetchedMemory;

    /** Pays for what has been decoded of the current rollup, until the cache takes that over. */
    private final MemoryScope decodedMemory;

    /** Within a rollup's cache entry, the key of one part's decoded slots and group values. */
    private record CellsKey(int part) {}

    /** Within a rollup's cache entry, the key of one part's decoded measure. */
    private record MeasureKey(int part, Measure measure) {}

    RollupReader(SiteSnapshot snapshot, SiteCache cache, RollupFiles files, FilterEvaluator filters) {
        this.snapshot = snapshot;
        this.cache = cache;
        this.files = files;
        this.filters = filters;
        this.prefetchedMemory = new MemoryScope(snapshot.memory());
        this.decodedMemory = new MemoryScope(snapshot.memory());
    }

    void mergeInto(AggregationResult result, List<RollupRead> reads, ScanBuffers buffers, ScanBuffers scratch) {
        Aggregation aggregation = result.aggregation();
        for (int i = 0; i < reads.size(); i++) {
            snapshot.budget().check();
            RollupRead.Key key = reads.get(i).key();
            DecodedColumns entry = cache.findOrAdd(key);
            long bytesBefore = entry.memoryBytes();
            List<RollupRead> upcoming = reads.subList(i, Math.min(reads.size(), i + READ_AHEAD_ROLLUPS));
            List<RollupPart> parts =
                    entry.computeIfAbsent(RollupPart.class, () -> partsOfFirst(upcoming), RollupReader::memoryBytes);
            int[] bucketsBySlot = reads.get(i).bucketsBySlot(aggregation.buckets());
            for (int part = 0; part < parts.size(); part++) {
                AggregateCells cells = decode(parts.get(part), part, entry, key.dimension(), aggregation.measures());
                buffers.releaseAll();
                // The filter names no field but the rollup's dimension, so it can be applied to the cells.
                SelectedRows selectedCells =
                        filters.select(aggregation.filter(), cells.groups().get(0), cells.count(), buffers);
                result.mergeRollup(cells, selectedCells, bucketsBySlot, scratch);
            }
            if (entry.memoryBytes() != bytesBefore) {
                // The entry has grown. Putting it again has the cache weigh it anew, and pay for it from here on.
                decodedMemory.close();
                cache.put(key, entry);
            }
        }
        prefetchedMemory.close();
    }

    /** The parts of the first read. If they must be fetched, the next rollups that are not cached come with them. */
    private List<RollupPart> partsOfFirst(List<RollupRead> reads) {
        RollupRead.Key needed = reads.get(0).key();
        if (!prefetched.containsKey(needed)) {
            List<RollupPart> fromDisk = files.read(needed, decodedMemory);
            if (fromDisk != null) {
                return fromDisk;
            }
            prefetch(reads.stream()
                    .map(RollupRead::key)
                    .takeWhile(key -> key.grain() == needed.grain())
                    .filter(key -> key.equals(needed) || (cache.find(key) == null && !files.has(key)))
                    .distinct()
                    .toList());
        }
        return Objects.requireNonNull(prefetched.remove(needed));
    }

    /** Fetches the first of these rollups, and as many of the next as fit within {@link #READ_AHEAD_BYTES}. */
    private void prefetch(List<RollupRead.Key> candidates) {
        Grain grain = candidates.get(0).grain();
        String dimension = candidates.get(0).dimension();
        Map<Long, Long> bytesByStart = snapshot.stored().rollupBytes(grain, dimension, startsOf(candidates));
        List<RollupRead.Key> keys = new ArrayList<>();
        long totalBytes = 0;
        for (RollupRead.Key key : candidates) {
            long bytes = bytesByStart.getOrDefault(key.startMillis(), 0L);
            if (!keys.isEmpty() && totalBytes + bytes > READ_AHEAD_BYTES) {
                break;
            }
            keys.add(key);
            totalBytes += bytes;
        }

        // Reserve for the worst case during the read, and then for what it really returned.
        prefetched.clear();
        prefetchedMemory.close();
        prefetchedMemory.reserve(SegmentReader.COPIES_IN_TRANSIT * totalBytes);
        Map<Long, List<RollupPart>> partsByStart = snapshot.stored().readRollups(grain, dimension, startsOf(keys));
        keys.forEach(key -> prefetched.put(key, partsByStart.getOrDefault(key.startMillis(), List.of())));
        prefetchedMemory.close();
        prefetchedMemory.reserve(partsByStart.values().stream()
                .mapToLong(RollupReader::memoryBytes)
                .sum());
        prefetched.forEach(files::add);
    }

    private AggregateCells decode(
            RollupPart part, int partNumber, DecodedColumns entry, String dimension, Set<Measure> measures) {
        AggregateCells cells = entry.computeIfAbsent(
                new CellsKey(partNumber),
                () -> RollupDecoder.decodeKeys(
                        part, texts -> snapshot.dictionary().addAll(dimension, texts, snapshot.memory())),
                AggregateCells::memoryBytes);
        Map<Measure, Accumulator> accumulators = new HashMap<>();
        for (Measure measure : measures) {
            accumulators.put(
                    measure,
                    entry.computeIfAbsent(
                            new MeasureKey(partNumber, measure),
                            () -> RollupDecoder.decodeMeasure(part, measure, decodedMemory),
                            Accumulator::memoryBytes));
        }
        return new AggregateCells(cells.count(), cells.slots(), cells.groups(), accumulators);
    }

    private static List<Long> startsOf(List<RollupRead.Key> keys) {
        return keys.stream().map(RollupRead.Key::startMillis).toList();
    }

    private static long memoryBytes(List<RollupPart> parts) {
        return parts.stream().mapToLong(RollupPart::memoryBytes).sum();
    }
}
