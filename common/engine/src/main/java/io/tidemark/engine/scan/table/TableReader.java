package io.tidemark.engine.scan.table;

import io.tidemark.engine.disk.CacheFile;
import io.tidemark.engine.disk.FileName;
import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.engine.scan.cache.DecodedColumns;
import io.tidemark.engine.scan.cache.SiteCache;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.memory.MemoryScope;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.read.SegmentReader;
import io.tidemark.storage.segment.SegmentMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens a list of tables one after the other, for one thread. Each starts with the columns that are cached for it. Those
 * that a scan adds go to the disk cache if the table is a stored segment and there is room, and otherwise to the heap.
 */
public final class TableReader implements AutoCloseable {
    private final SiteDictionary dictionary;
    private final SiteCache cache;
    private final SiteFiles files;
    private final List<TableSpec> specs;
    private final MemoryAccount account;

    /** Charged for the current table's new columns, until the cache takes them over. */
    private final MemoryScope tableMemory;

    private final ColumnFetcher fetcher;

    /** The current table, and the segments that it is merged from. */
    private final Map<TableSpec, OpenTable> openTables = new HashMap<>();

    /** The index of the current table in {@link #specs}. */
    private int position;

    /** {@code fileName} is null for a table that the disk cache does not take. */
    private record OpenTable(
            Table table,
            ColumnMemoizer columns,
            @Nullable FileName fileName,
            CacheFile file,
            DecodedColumns cached,
            long bytesWhenOpened) {}

    /** {@code specs} are the tables that {@link #next} will open, in order. */
    public TableReader(
            SegmentReader segments,
            SiteDictionary dictionary,
            SiteCache cache,
            SiteFiles files,
            List<TableSpec> specs,
            MemoryAccount account) {
        this.dictionary = dictionary;
        this.cache = cache;
        this.files = files;
        this.specs = specs;
        this.account = account;
        this.tableMemory = new MemoryScope(account);
        this.fetcher = new ColumnFetcher(
                segments, cache, files, () -> specs.subList(position, specs.size()), account, tableMemory);
    }

    /** Opens the next table and passes it to {@code scan}, which must not use it after returning. */
    public void next(Consumer<Table> scan) {
        try {
            scan.accept(open(specs.get(position)));
        } finally {
            position++;
            closeTables();
        }
    }

    @Override
    public void close() {
        fetcher.close();
    }

    private void closeTables() {
        try {
            for (OpenTable open : openTables.values()) {
                open.columns.save(entries -> open.fileName != null && files.append(open.fileName, entries));
            }
            tableMemory.close();
            openTables.forEach((spec, open) -> {
                if (open.cached.memoryBytes() != open.bytesWhenOpened) {
                    cache.put(spec, open.cached);
                }
            });
        } finally {
            openTables.values().forEach(open -> open.file.close());
            openTables.clear();
        }
    }

    private Table open(TableSpec spec) {
        // Not computeIfAbsent, because opening a merged table opens its segments, which adds to the map.
        OpenTable open = openTables.get(spec);
        if (open == null) {
            DecodedColumns cached = cache.findOrAdd(spec);
            long bytesWhenOpened = cached.memoryBytes();
            FileName name =
                    spec instanceof TableSpec.Whole whole && !whole.segment().isFresh()
                            ? FileName.ofSegment(whole.segment())
                            : null;
            CacheFile file = name == null ? CacheFile.EMPTY : files.open(name);
            ColumnMemoizer columns = new ColumnMemoizer(file, cached, tableMemory);
            Table table = spec instanceof TableSpec.Whole whole
                    ? new SegmentTable(whole, cached, columns, fetcher, dictionary, account, tableMemory)
                    : merge(spec, cached, columns);
            open = new OpenTable(table, columns, name, file, cached, bytesWhenOpened);
            openTables.put(spec, open);
        }
        return open.table;
    }

    private Table merge(TableSpec spec, DecodedColumns cached, ColumnMemoizer columns) {
        // The segments are opened only on demand. If the cache has every column of the merged table, they never are.
        List<SegmentTable> sources = new ArrayList<>();
        Supplier<List<SegmentTable>> openSources = () -> {
            if (sources.isEmpty()) {
                spec.segments().forEach(segment -> sources.add(openSegment(spec.day(), segment)));
            }
            return sources;
        };
        VisitorPicker picker = spec instanceof TableSpec.Touched touched
                ? VisitorPicker.touchedBy(
                        touched, () -> openSegment(spec.day(), touched.newer()).visitors())
                : VisitorPicker.within(((TableSpec.Sliced) spec).slice());
        MergeOrder order = cached.computeIfAbsent(
                MergeOrder.class, () -> MergeOrder.of(openSources.get(), picker, tableMemory), MergeOrder::memoryBytes);
        return new MergedTable(spec.day(), columns, dictionary, account, openSources, order);
    }

    private SegmentTable openSegment(TimeRange day, SegmentMetadata segment) {
        return (SegmentTable) open(new TableSpec.Whole(day, segment));
    }
}
