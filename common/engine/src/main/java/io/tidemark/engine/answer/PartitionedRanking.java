package io.tidemark.engine.answer;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tidemark.engine.aggregate.Aggregator;
import io.tidemark.engine.aggregate.Buckets;
import io.tidemark.engine.aggregate.ValueCountAccumulator;
import io.tidemark.engine.execution.AggregationResult;
import io.tidemark.engine.execution.QueryStats;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.language.Metric;
import io.tidemark.engine.language.Query;
import io.tidemark.engine.plan.Aggregation;
import io.tidemark.engine.plan.Bypass;
import io.tidemark.engine.scan.table.HashPartitions;
import io.tidemark.model.event.Field;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.measure.Count;
import io.tidemark.model.measure.Measure;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.column.Dictionary;
import it.unimi.dsi.fastutil.doubles.DoubleHeapPriorityQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that can be on a query's page when a group field has more values than fit in memory. It ranks a few
 * {@link HashPartitions} of the values at a time, and keeps the best of each pass as <em>candidates</em>. The query then
 * runs as usual, but on the candidates alone, so its answer is exact.
 *
 * <p>A ranking by a count, such as of the top pages, can stop early. No value has a higher count than its whole partition
 * has, so the partitions are taken in descending order of theirs, until that is too low to reach the page.
 */
final class PartitionedRanking {
    /** A rollup holds all the values at once, and results of such passes would only crowd others out of the cache. */
    static final Bypass BYPASS = new Bypass(true, true);

    /** The first pass is small, and shows how many partitions the later ones have room for. */
    private static final int FIRST_PASS_PARTITIONS = 32;

    /** A pass aims at one part in this many of the request's memory. */
    private static final int PASS_MEMORY_DIVISOR = 3;

    /** The heap that a candidate takes, apart from its characters. */
    private static final long CANDIDATE_OVERHEAD_BYTES = 150;

    private final Query query;
    private final String field;
    private final SiteSnapshot snapshot;

    /** How many groups come before the end of the page. */
    private final int wanted;

    /** The count that the groups are ranked by, if the ranking can stop early. */
    private final @Nullable Metric boundedMetric;

    private final Set<String> candidates = new HashSet<>();

    /** The highest counts so far, at most as many as are wanted, with the lowest of them on top. */
    private final DoubleHeapPriorityQueue bestCounts = new DoubleHeapPriorityQueue();

    private int totalGroups;
    private QueryStats stats = QueryStats.NONE;

    /** @param bound none of the partition's values has a higher count */
    private record Partition(String name, double bound) {}

    PartitionedRanking(Query query, String field, SiteSnapshot snapshot) {
        this.query = query;
        this.field = field;
        this.snapshot = snapshot;
        this.wanted = query.offset() + query.limit();
        this.boundedMetric = boundedMetricOf(query, snapshot);
        List<Partition> partitions =
                boundedMetric == null ? allPartitions() : snapshot.withOwnDictionary(this::partitionsByBound);
        for (int from = 0, size = FIRST_PASS_PARTITIONS;
                from < partitions.size() && canReachPage(partitions.get(from)); ) {
            List<Partition> pass = partitions.subList(from, Math.min(partitions.size(), from + size));
            long bytes = snapshot.withOwnDictionary(isolated -> rank(pass, isolated));
            long affordable = size * (snapshot.budget().maxBytes() / PASS_MEMORY_DIVISOR) / Math.max(1, bytes);
            from += size;
            size = (int) Math.max(1, Math.min(HashPartitions.COUNT, affordable));
        }
    }

    /** Passes the events of all groups that can be on the page. */
    Filter candidates() {
        return new Filter.Match(field, Filter.Operator.IN, Set.copyOf(candidates));
    }

    int totalGroups() {
        return totalGroups;
    }

    QueryStats stats() {
        return stats;
    }

    static long eventsIn(Query query, SiteSnapshot snapshot) {
        return snapshot.manifest()
                .days(query.range())
                .mapToLong(StoredDay::events)
                .sum();
    }

    /** Stopping early leaves groups unseen, so they must be few enough, and simple enough, to be counted apart. */
    private static @Nullable Metric boundedMetricOf(Query query, SiteSnapshot snapshot) {
        boolean canCountGroups = query.groups().size() == 1
                && query.requiredCount() == Count.EVENTS
                && Long.BYTES * eventsIn(query, snapshot) <= snapshot.budget().maxBytes() / 2;
        return canCountGroups
                        && query.order().get(0) instanceof Query.SortKey.ByMetric key
                        && key.descending()
                        && key.metric().isCount()
                ? key.metric()
                : null;
    }

    private static List<Partition> allPartitions() {
        return IntStream.range(0, HashPartitions.COUNT)
                .mapToObj(number -> new Partition(Integer.toString(number), Double.POSITIVE_INFINITY))
                .toList();
    }

    /** Counts each partition as if it were one group, and counts the groups in the same scan. */
    private List<Partition> partitionsByBound(SiteSnapshot isolated) {
        Metric metric = requireNonNull(boundedMetric);
        Filter filter = query.goals().expand(query.filter());
        Set<Measure> measures = new HashSet<>(metric.measures());
        if (Field.belongsToVisit(field)) {
            // The planner knows that the field needs whole visits, but not that its partition does.
            measures.add(Count.VISITS);
        }
        Measure values = new Measure.ValueCount(field);
        List<AggregationResult> results = isolated.executor()
                .run(
                        List.of(
                                new Aggregation(
                                        query.range(),
                                        Buckets.ONE,
                                        filter,
                                        List.of(HashPartitions.of(field)),
                                        measures),
                                new Aggregation(query.range(), Buckets.ONE, filter, List.of(), Set.of(values))),
                        BYPASS);
        stats = results.get(0).stats();
        totalGroups = ((ValueCountAccumulator) results.get(1).aggregator().accumulator(values)).count();
        Aggregator byPartition = results.get(0).aggregator();
        Dictionary names = isolated.dictionary().of(HashPartitions.of(field));
        var counts = metric.formula().apply(byPartition);
        return IntStream.range(0, byPartition.size())
                .mapToObj(cell -> new Partition(names.text(byPartition.id(cell, 0)), counts.applyAsDouble(cell)))
                .sorted(comparingDouble(Partition::bound).reversed())
                .toList();
    }

    /** A value that only equals the lowest count so far may still come before it, by the next sort key. */
    private boolean canReachPage(Partition partition) {
        return bestCounts.size() < wanted || partition.bound >= bestCounts.firstDouble();
    }

    /** Ranks the groups of some partitions, and returns how much memory that took. */
    private long rank(List<Partition> partitions, SiteSnapshot isolated) {
        Set<String> names = partitions.stream().map(Partition::name).collect(toUnmodifiableSet());
        Filter inPartitions = new Filter.Match(HashPartitions.of(field), Filter.Operator.IN, names);
        MetricTable table = new MetricTable(query, query.sortMetrics(), query.range(), Buckets.ONE, inPartitions);
        table.takeResults(isolated.executor().run(table.aggregations(), BYPASS).iterator());
        TopGroups top = new TopGroups(table, query.withPage(0, wanted), isolated.dictionary(), isolated.memory());
        Dictionary values = isolated.dictionary().of(field);
        for (Group group : top.page()) {
            int id = group.valueIds()[table.groupFields().indexOf(field)];
            String value = id == Dictionary.MISSING ? Filter.MISSING : values.text(id);
            snapshot.memory().reserve(CANDIDATE_OVERHEAD_BYTES + (long) Character.BYTES * value.length());
            candidates.add(value);
            if (boundedMetric != null) {
                addCount(table.value(boundedMetric, 0, group));
            }
        }
        totalGroups += boundedMetric == null ? top.totalGroups() : 0;
        stats = stats.plus(table.stats());
        // Each thread has had its own share of the groups too, and arrays are copied as they grow.
        return 2 * isolated.reservedBytes();
    }

    private void addCount(double count) {
        bestCounts.enqueue(count);
        if (bestCounts.size() > wanted) {
            bestCounts.dequeueDouble();
        }
    }
}
