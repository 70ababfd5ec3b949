package io.tidemark.engine.scan.table;

import io.tidemark.engine.disk.CacheFile;
import io.tidemark.engine.disk.EntryKey;
import io.tidemark.engine.disk.FileName;
import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.engine.scan.cache.DecodedColumns;
import io.tidemark.engine.scan.cache.SiteCache;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.read.SegmentReader;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.StoredColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches stored columns for one {@link TableReader}, in as few round trips as it can. A query that needs a field of one
 * segment will need it of the following segments too, so the field is fetched for all of those at once.
 */
final class ColumnFetcher {
    private static final int MAX_READ_AHEAD_SEGMENTS = 64;

    /** Compared with the segments' whole sizes, since the size of a single column is not known beforehand. */
    private static final long MAX_READ_AHEAD_BYTES = 4 << 20;

    /** A segment up to this size is read whole if no other needs fetching: one statement, instead of one per field. */
    private static final long SMALL_SEGMENT_BYTES = 400_000;

    private final SegmentReader reader;
    private final SiteCache cache;
    private final SiteFiles files;
    private final Supplier<List<TableSpec>> remainingTables;
    private final MemoryAccount readAheadMemory;
    private final MemoryAccount tableMemory;
    private final Map<String, ReadAhead> readAheadByField = new HashMap<>();

    /** One field of some segments. A column is empty if no event of its segment has the field. */
    private record ReadAhead(Map<Long, Optional<StoredColumn>> columnsBySegmentId, long bytes) {
        static final ReadAhead NONE = new ReadAhead(Map.of(), 0);
    }

    /**
     * @param remainingTables supplies the current table and those after it
     * @param readAheadMemory is charged for fetched columns, until they are replaced or the fetcher is closed
     * @param tableMemory is charged for segments that are read whole, which go into the cache
     */
    ColumnFetcher(
            SegmentReader reader,
            SiteCache cache,
            SiteFiles files,
            Supplier<List<TableSpec>> remainingTables,
            MemoryAccount readAheadMemory,
            MemoryAccount tableMemory) {
        this.reader = reader;
        this.cache = cache;
        this.files = files;
        this.remainingTables = remainingTables;
        this.readAheadMemory = readAheadMemory;
        this.tableMemory = tableMemory;
    }

    /**
     * One column of the segment whose cache entry is {@code cached}, or null if none of its events has the field.
     *
     * @param wanted the keys of what will be computed from it. It is not read ahead for a table that has any of them.
     */
    @Nullable
    StoredColumn column(SegmentMetadata segment, DecodedColumns cached, String field, List<Object> wanted) {
        if (segment.isFresh()) {
            return wholeSegment(segment, cached).columns().get(field);
        }
        ReadAhead readAhead = readAheadByField.getOrDefault(field, ReadAhead.NONE);
        if (!readAhead.columnsBySegmentId.containsKey(segment.id())) {
            if (hasWholeSegment(cached)) {
                return wholeSegment(segment, cached).columns().get(field);
            }
            List<SegmentMetadata> toFetch = segmentsToFetch(segment, wanted);
            if (toFetch.size() == 1 && segment.bytes() <= SMALL_SEGMENT_BYTES) {
                return wholeSegment(segment, cached).columns().get(field);
            }
            readAheadByField.remove(field);
            readAheadMemory.release(readAhead.bytes);
            readAhead = fetch(toFetch, field);
            readAheadByField.put(field, readAhead);
        }
        return readAhead
                .columnsBySegmentId
                .getOrDefault(segment.id(), Optional.empty())
                .orElse(null);
    }

    /** All the columns of a segment, which are kept in its cache entry. */
    SegmentData wholeSegment(SegmentMetadata segment, DecodedColumns cached) {
        return cached.computeIfAbsent(
                SegmentData.class, () -> reader.readSegment(segment, tableMemory), SegmentData::memoryBytes);
    }

    /** Releases the memory of the columns that were read ahead. */
    void close() {
        readAheadByField.values().forEach(readAhead -> readAheadMemory.release(readAhead.bytes));
    }

    private ReadAhead fetch(List<SegmentMetadata> segments, String field) {
        // The segments' whole size is a safe estimate. For a very large segment it could be far too much, since its
        // size may be due to another column, so there the exact size is worth an extra statement.
        long expectedBytes = segments.get(0).bytes() > MAX_READ_AHEAD_BYTES
                ? SegmentReader.COPIES_IN_TRANSIT * reader.columnBytes(segments.get(0), field)
                : segments.stream().mapToLong(SegmentMetadata::bytes).sum();
        readAheadMemory.reserve(expectedBytes);
        Map<Long, Optional<StoredColumn>> columns =
                reader.readColumn(segments.stream().map(SegmentMetadata::id).toList(), field);
        long bytes = columns.values().stream()
                .flatMap(Optional::stream)
                .mapToLong(StoredColumn::bytes)
                .sum();
        readAheadMemory.reserve(bytes - expectedBytes);
        return new ReadAhead(columns, bytes);
    }

    /** The segment that is needed now, followed by those of the next tables that will need the field fetched too. */
    private List<SegmentMetadata> segmentsToFetch(SegmentMetadata needed, List<Object> wanted) {
        List<SegmentMetadata> toFetch = new ArrayList<>(List.of(needed));
        long bytes = needed.bytes();
        List<TableSpec> tables = remainingTables.get();
        for (TableSpec table : tables.subList(0, Math.min(tables.size(), MAX_READ_AHEAD_SEGMENTS))) {
            for (SegmentMetadata segment : table.segments()) {
                if (toFetch.size() >= MAX_READ_AHEAD_SEGMENTS || bytes + segment.bytes() > MAX_READ_AHEAD_BYTES) {
                    return toFetch;
                }
                if (!segment.isFresh() && !toFetch.contains(segment) && needsFetching(table.day(), segment, wanted)) {
                    toFetch.add(segment);
                    bytes += segment.bytes();
                }
            }
        }
        return toFetch;
    }

    private boolean needsFetching(TimeRange day, SegmentMetadata segment, List<Object> wanted) {
        DecodedColumns cached = cache.find(new TableSpec.Whole(day, segment));
        if (cached != null && (hasWholeSegment(cached) || wanted.stream().anyMatch(key -> cached.get(key) != null))) {
            return false;
        }
        try (CacheFile file = files.open(FileName.ofSegment(segment))) {
            return wanted.stream().noneMatch(key -> key instanceof EntryKey<?> entry && file.has(entry));
        }
    }

    private static boolean hasWholeSegment(DecodedColumns cached) {
        return cached.get(SegmentData.class) != null;
    }
}
