package io.tidemark.engine.scan.table;

import static io.tidemark.memory.MemoryAccount.UNMETERED;

import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.engine.scan.cache.SiteCache;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.FilterEvaluator;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.selection.SelectionCache;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.event.Event;
import io.tidemark.model.event.Field;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.Indexes;
import io.tidemark.storage.read.SegmentReader;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.SegmentWriter;
import io.tidemark.storage.segment.StoredColumn;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes events of 1 January 1970 as segments in memory, and opens them as tables. */
public final class TestTables {
    public static final TimeRange DAY = new TimeRange(0, SiteCalendar.DAY_MILLIS);

    private static final long MEMORY_BYTES = 64 << 20;

    private final SiteDictionary dictionary = new SiteDictionary();
    private final SiteCache cache = new EngineCaches(new MemoryBudget(MEMORY_BYTES), MEMORY_BYTES).data(dictionary);
    private final Map<Long, SegmentData> segmentsById = new HashMap<>();
    private final List<String> reads = new ArrayList<>();

    /** Adds a value to the site dictionary, and returns its id. */
    public int idOf(String field, String value) {
        return dictionary.of(field).add(value);
    }

    /** A pageview at a minute of the day, with pairs of a field's name and its value. Visitor 0 is no visitor. */
    public static Event event(int minute, long visitor, String... fieldsAndValues) {
        Event event = new Event().set(Field.NAME, Field.PAGEVIEW);
        event.time = minute * SiteCalendar.MINUTE_MILLIS;
        event.visitor = visitor;
        for (int i = 0; i < fieldsAndValues.length; i += 2) {
            Field field = Field.named(fieldsAndValues[i]);
            if (field == null) {
                event.setProp(fieldsAndValues[i].substring(Field.PROPS.length()), fieldsAndValues[i + 1]);
            } else {
                event.set(field, fieldsAndValues[i + 1]);
            }
        }
        return event;
    }

    public static TimeRange minutes(int from, int to) {
        return new TimeRange(from * SiteCalendar.MINUTE_MILLIS, to * SiteCalendar.MINUTE_MILLIS);
    }

    public SiteDictionary dictionary() {
        return dictionary;
    }

    /** Writes the events as one segment. */
    public TableSpec.Whole store(Event... events) {
        EventBatch batch = new EventBatch();
        Arrays.stream(events).forEach(batch::add);
        SegmentData data = new SegmentWriter(batch).writeWhole(LocalDate.EPOCH);
        segmentsById.put(data.segment().id(), data);
        return new TableSpec.Whole(DAY, data.segment());
    }

    /** Opens the tables in order, with one reader. */
    public void scan(List<TableSpec> specs, Consumer<Table> action) {
        try (TableReader reader =
                new TableReader(new Segments(), dictionary, cache, SiteFiles.NONE, specs, UNMETERED)) {
            specs.forEach(spec -> reader.next(action));
        }
    }

    public void scan(TableSpec spec, Consumer<Table> action) {
        scan(List.of(spec), action);
    }

    /** Passes the events of a table that lie in a range and pass a filter to {@code action}. */
    public void select(TableSpec spec, TimeRange range, Filter filter, Consumer<EventSelection> action) {
        scan(
                spec,
                table -> action.accept(
                        new SelectionCache(table, range, filters(), new ScanBuffers(UNMETERED)).of(filter)));
    }

    public FilterEvaluator filters() {
        return new FilterEvaluator(dictionary, new PatternCompiler(() -> {}, bytes -> {}), () -> {}, bytes -> {});
    }

    /** Each row's value of a field as a query sees it, with "-" for none. */
    List<String> values(Table table, String field) {
        int[] ids = new int[table.size()];
        table.gatherIds(field, table.codes(field), Indexes.identity(ids.length), ids.length, ids);
        return IntStream.of(ids)
                .mapToObj(id ->
                        id == Dictionary.MISSING ? "-" : dictionary.of(field).text(id))
                .toList();
    }

    /** What has been read from storage so far, such as "page of 2 segments" or "whole segment". */
    List<String> reads() {
        return reads;
    }

    private final class Segments implements SegmentReader {
        @Override
        public Map<Long, Optional<StoredColumn>> readColumn(List<Long> segmentIds, String field) {
            reads.add(field + " of " + segmentIds.size() + " segments");
            Map<Long, Optional<StoredColumn>> columns = new HashMap<>();
            segmentIds.forEach(id -> columns.put(id, column(id, field)));
            return columns;
        }

        @Override
        public long columnBytes(SegmentMetadata segment, String field) {
            return column(segment.id(), field).map(StoredColumn::bytes).orElse(0L);
        }

        @Override
        public SegmentData readSegment(SegmentMetadata segment, MemoryAccount account) {
            reads.add("whole segment");
            return segmentsById.get(segment.id());
        }

        private Optional<StoredColumn> column(long segmentId, String field) {
            return Optional.ofNullable(segmentsById.get(segmentId).columns().get(field));
        }
    }
}
