package io.tidemark.engine.aggregate;

import static io.tidemark.memory.MemoryAccount.UNMETERED;

import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.table.TestTables;
import io.tidemark.model.event.Event;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.measure.Count;
import io.tidemark.model.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** An aggregator over events that are given one table at a time. */
final class TestAggregation {
    final TestTables tables;
    final Aggregator aggregator;
    private final List<String> groupFields;
    private final Set<Measure> measures;

    TestAggregation(Buckets buckets, List<String> groupFields, Measure... measures) {
        this(new TestTables(), buckets, groupFields, Set.of(measures));
    }

    private TestAggregation(TestTables tables, Buckets buckets, List<String> groupFields, Set<Measure> measures) {
        this.tables = tables;
        this.groupFields = groupFields;
        this.measures = measures;
        this.aggregator = new Aggregator(buckets, groupFields, measures, UNMETERED);
    }

    /** With one bucket and no group field, so that everything is in cell 0. */
    static TestAggregation total(Measure... measures) {
        return new TestAggregation(Buckets.ONE, List.of(), measures);
    }

    static TestAggregation groupedBy(String field, Measure... measures) {
        return new TestAggregation(Buckets.ONE, List.of(field), measures);
    }

    TestAggregation add(Event... events) {
        return add(Filter.always(), events);
    }

    TestAggregation add(Filter filter, Event... events) {
        tables.select(
                tables.store(events),
                TestTables.DAY,
                filter,
                selected -> aggregator.add(selected, TestTables.DAY, scratch()));
        return this;
    }

    /** Aggregates the events separately in one bucket, as another thread would. */
    AggregateCells partialResult(Event... events) {
        return new TestAggregation(tables, Buckets.ONE, groupFields, measures)
                .add(events)
                .aggregator
                .finish();
    }

    /** Merges the events' {@link #partialResult} into bucket 0. */
    TestAggregation merge(Event... events) {
        aggregator.merge(partialResult(events), new int[] {0}, scratch());
        return this;
    }

    /** The cell of a bucket and a value of each group field, or -1. */
    int cell(int bucket, String... values) {
        int[] ids = new int[values.length];
        Arrays.setAll(ids, i -> tables.idOf(groupFields.get(i), values[i]));
        return aggregator.find(bucket, ids);
    }

    long count(Count count, int cell) {
        return ((CountAccumulator) aggregator.accumulator(count)).get(cell);
    }

    static ScanBuffers scratch() {
        return new ScanBuffers(UNMETERED);
    }
}
