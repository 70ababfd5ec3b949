package io.tidemark.engine.scan.table;

import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import io.tidemark.storage.segment.VisitorIndex;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A table that brings together some visitors' events from several segments, its sources, so that their visits can be
 * worked out. The {@link MergeOrder} is computed once. Each column is then copied from the sources in that order.
 */
final class MergedTable extends Table {
    private final Supplier<List<SegmentTable>> sources;
    private final MergeOrder order;
    private final Map<String, MergedField> mergedFields = new HashMap<>();

    /** Each source numbers a field's values in its own way, so the merged texts and codes are worked out together. */
    private record MergedField(TextColumn texts, IntColumn codes) {}

    /** {@code sources} is called only when a column is not cached. */
    MergedTable(
            TimeRange day,
            ColumnMemoizer columns,
            SiteDictionary dictionary,
            MemoryAccount dictionaryMemory,
            Supplier<List<SegmentTable>> sources,
            MergeOrder order) {
        super(day, columns, dictionary, dictionaryMemory);
        this.sources = sources;
        this.order = order;
    }

    @Override
    public int size() {
        return order.mergedRows().length;
    }

    @Override
    public TimeRange span() {
        return day();
    }

    @Override
    int[] readTimes() {
        return order.times();
    }

    @Override
    VisitorIndex readVisitors() {
        return order.visitors();
    }

    @Override
    TextColumn readTexts(String field) {
        return mergedFields.computeIfAbsent(field, this::merge).texts;
    }

    @Override
    IntColumn readCodes(String field) {
        return mergedFields.computeIfAbsent(field, this::merge).codes;
    }

    @Override
    LongBuffer readValues(String field, ValueDecoder decoder) {
        if (sources.get().stream()
                .allMatch(source -> !source.decodedValues(field, decoder).hasRemaining())) {
            return NO_VALUES;
        }
        int[] sourceRows = order.sourceRows();
        int[] mergedRows = order.mergedRows();
        long[] values = new long[size()];
        forEachSource((source, from, to) -> {
            LongBuffer sourceValues = source.decodedValues(field, decoder);
            for (int event = from; event < to; event++) {
                values[mergedRows[event]] =
                        !sourceValues.hasRemaining() ? decoder.missing() : sourceValues.get(sourceRows[event]);
            }
        });
        return LongBuffer.wrap(values);
    }

    private MergedField merge(String field) {
        Dictionary texts = new Dictionary();
        int[] mergedRows = order.mergedRows();
        int[] codes = new int[size()];
        forEachSource((source, from, to) -> {
            int[] copied = source.copyTexts(field, Arrays.copyOfRange(order.sourceRows(), from, to), texts);
            for (int event = from; event < to; event++) {
                codes[mergedRows[event]] = copied[event - from];
            }
        });
        return new MergedField(TextColumn.of(texts), IntColumn.of(codes, codes.length));
    }

    /** Receives a source, and the range of the {@link MergeOrder}'s events that come from it. */
    private interface SourceConsumer {
        void accept(SegmentTable source, int from, int to);
    }

    /** Skips the sources that contribute no event, so that their columns are not fetched. */
    private void forEachSource(SourceConsumer action) {
        List<SegmentTable> tables = sources.get();
        int[] starts = order.startsBySource();
        for (int source = 0; source < tables.size(); source++) {
            if (starts[source] < starts[source + 1]) {
                action.accept(tables.get(source), starts[source], starts[source + 1]);
            }
        }
    }
}
