package io.tidemark.engine.answer;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tidemark.engine.aggregate.Buckets;
import io.tidemark.engine.execution.AggregationResult;
import io.tidemark.engine.execution.QueryStats;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.language.Comparison;
import io.tidemark.engine.language.GoalResolver;
import io.tidemark.engine.language.Metric;
import io.tidemark.engine.language.Query;
import io.tidemark.engine.language.QueryParser;
import io.tidemark.engine.plan.Aggregation;
import io.tidemark.engine.plan.Bypass;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.time.Interval;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.column.Dictionary;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one query to its answer, in up to two rounds of aggregations. All queries of a request go through each round
 * together, so that they share their scans.
 *
 * <p>Most queries need only the first round. A time series of groups needs both: the first round ranks the groups over the
 * whole range, and the second computes the series for the top ones.
 */
public final class QueryExecution {
    private static final long MAX_ROWS = 1_000_000;

    /**
     * Up to this many cells, a series is computed for all groups rather than only the top ones. Its result then stays
     * cached when the ranking changes.
     */
    private static final long MAX_CELLS_FOR_ALL_GROUPS = 20_000;

    /** The heap that a group's value takes in the answer, apart from its characters. */
    private static final long VALUE_OVERHEAD_BYTES = 100;

    private final Query query;
    private final SiteSnapshot snapshot;
    private final Buckets buckets;
    private final Bypass bypass;

    /** Null unless a group field has too many values to rank at once. */
    private final @Nullable PartitionedRanking partitioned;

    private final @Nullable TimeRange comparedRange;

    /** The first round's table of the query's own range. The groups are ranked by it. */
    private final MetricTable rankingTable;

    /** The table whose numbers the answer shows. It is the ranking table, unless the query is a series of groups. */
    private MetricTable shownTable;

    private @Nullable MetricTable comparedTable;
    private List<Group> page = List.of(Group.TOTAL);
    private int totalGroups = 1;

    private QueryExecution(Query query, SiteSnapshot snapshot, Bypass requested) {
        this.query = query;
        this.snapshot = snapshot;
        this.buckets = bucketsOf(query.range());
        Comparison comparison = query.comparison();
        this.comparedRange = comparison == null ? null : ComparedRange.fit(query, comparison, snapshot);
        this.partitioned = LargeGroupFields.find(query, snapshot)
                .map(field -> new PartitionedRanking(query, field, snapshot))
                .orElse(null);
        this.bypass = partitioned == null ? requested : PartitionedRanking.BYPASS;
        Filter narrowing = partitioned == null ? Filter.always() : partitioned.candidates();
        if (isSeriesOfGroups()) {
            this.rankingTable = new MetricTable(query, query.sortMetrics(), query.range(), Buckets.ONE, narrowing);
        } else {
            List<Metric> metrics = new ArrayList<>(query.metrics());
            metrics.addAll(query.sortMetrics());
            this.rankingTable = new MetricTable(query, metrics, query.range(), buckets, narrowing);
            this.comparedTable = newComparedTable(narrowing);
        }
        this.shownTable = rankingTable;
    }

    /**
     * Returns an answer for each query of the batch, in order.
     *
     * @throws SupersededException if the caller should try again with a new snapshot and budget
     */
    public static List<Answer> answer(QueryParser.Batch batch, SiteSnapshot snapshot) {
        try {
            return answerAll(batch, snapshot);
        } catch (ApiException error) {
            if (error.code() == ApiException.Code.QUERY_TOO_LARGE
                    && snapshot.budget().wasShortOfMemory()) {
                boolean willPartition = false;
                for (Query query : batch.queries()) {
                    willPartition |= LargeGroupFields.learn(query, snapshot);
                }
                SupersededException.unless(!willPartition);
            }
            throw error;
        }
    }

    private static List<Answer> answerAll(QueryParser.Batch batch, SiteSnapshot snapshot) {
        List<QueryExecution> executions = batch.queries().stream()
                .map(new StatusFilterElision(snapshot, batch.bypass())::rewrite)
                .map(query -> new QueryExecution(query, snapshot, batch.bypass()))
                .toList();
        runRound(executions, snapshot);
        List<QueryExecution> seriesOfGroups = new ArrayList<>();
        for (QueryExecution execution : executions) {
            execution.pickPage();
            execution.reserveAnswer();
            if (execution.isSeriesOfGroups()) {
                execution.prepareSeries();
                seriesOfGroups.add(execution);
            }
        }
        runRound(seriesOfGroups, snapshot);

        return executions.stream().map(QueryExecution::toAnswer).toList();
    }

    private static void runRound(List<QueryExecution> executions, SiteSnapshot snapshot) {
        executions.stream()
                .collect(groupingBy(execution -> execution.bypass))
                .forEach((bypass, together) -> runTogether(together, snapshot, bypass));
    }

    /** Runs the aggregations of all the executions' current tables, and gives each table its results. */
    private static void runTogether(List<QueryExecution> executions, SiteSnapshot snapshot, Bypass bypass) {
        List<MetricTable> tables =
                executions.stream().flatMap(QueryExecution::currentTables).toList();
        List<Aggregation> aggregations =
                tables.stream().flatMap(table -> table.aggregations().stream()).toList();
        Iterator<AggregationResult> results =
                snapshot.executor().run(aggregations, bypass).iterator();
        tables.forEach(table -> table.takeResults(results));
    }

    private Stream<MetricTable> currentTables() {
        return Stream.concat(Stream.of(shownTable), Stream.ofNullable(comparedTable));
    }

    private boolean isSeriesOfGroups() {
        return query.interval() != null && !query.groups().isEmpty();
    }

    private void pickPage() {
        if (!query.groups().isEmpty()) {
            TopGroups topGroups = new TopGroups(rankingTable, query, snapshot.dictionary(), snapshot.memory());
            page = topGroups.page();
            totalGroups = partitioned == null ? topGroups.totalGroups() : partitioned.totalGroups();
        }
    }

    private void reserveAnswer() {
        long rows = (long) buckets.count() * page.size();
        if (rows > MAX_ROWS) {
            throw new ApiException(
                    ApiException.Code.QUERY_TOO_LARGE,
                    "The answer would have " + rows + " rows; the most is " + MAX_ROWS
                            + ". Lower 'limit', or use a wider interval or a shorter range.");
        }
        // Reserved from the budget and not from the snapshot's memory, because the answer is held
        // after the snapshot is closed, until the client has read it.
        int ranges = comparedRange == null ? 1 : 2;
        snapshot.budget().reserve(ranges * rows * query.metrics().size() * Double.BYTES);
    }

    private void prepareSeries() {
        boolean computesAllGroups =
                page.size() == totalGroups || (long) buckets.count() * totalGroups <= MAX_CELLS_FOR_ALL_GROUPS;
        Filter narrowing = computesAllGroups ? Filter.always() : filterForPage();
        shownTable = new MetricTable(query, query.metrics(), query.range(), buckets, narrowing);
        comparedTable = newComparedTable(narrowing);
    }

    private @Nullable MetricTable newComparedTable(Filter narrowing) {
        return comparedRange == null
                ? null
                : new MetricTable(query, query.metrics(), comparedRange, bucketsOf(comparedRange), narrowing);
    }

    /** Passes the events of the page's groups. With several group fields, it also passes other pairings of their values. */
    private Filter filterForPage() {
        List<Filter> filters = new ArrayList<>();
        for (String field : rankingTable.groupFields()) {
            Set<String> values = page.stream()
                    .map(group -> requireNonNullElse(valueOf(group, field), Filter.MISSING))
                    .collect(toUnmodifiableSet());
            filters.add(new Filter.Match(field, Filter.Operator.IN, values));
        }
        return Filter.all(filters);
    }

    private Answer toAnswer() {
        List<List<@Nullable String>> groups = new ArrayList<>();
        for (Group group : page) {
            List<@Nullable String> values = new ArrayList<>();
            query.groups().forEach(field -> values.add(valueOf(group, field)));
            groups.add(values);
        }
        QueryStats rankingStats = isSeriesOfGroups() ? rankingTable.stats() : QueryStats.NONE;
        if (partitioned != null) {
            rankingStats = rankingStats.plus(partitioned.stats());
        }
        return new Answer(
                query,
                groups,
                totalGroups,
                new Answer.Numbers(shownTable, query.metrics(), page),
                comparedTable == null
                        ? null
                        : new Answer.Numbers(comparedTable, query.metrics(), page).unknownIfRangeIsEmpty(),
                MixedHashDays.find(query.metrics(), query.range(), comparedRange, snapshot.manifest()),
                currentTables().map(MetricTable::stats).reduce(rankingStats, QueryStats::plus));
    }

    /** A group's value of one field as text, or null if its events lack the field. */
    private @Nullable String valueOf(Group group, String field) {
        if (field.equals(GoalResolver.FIELD)) {
            return rankingTable.goalName(group.part());
        }
        int id = group.valueIds()[rankingTable.groupFields().indexOf(field)];
        if (id == Dictionary.MISSING) {
            return null;
        }
        Dictionary values = snapshot.dictionary().of(field);
        snapshot.budget().reserve(VALUE_OVERHEAD_BYTES + (long) Character.BYTES * values.length(id));
        return values.text(id);
    }

    private Buckets bucketsOf(TimeRange range) {
        Interval interval = query.interval();
        long expectedCount = interval == null ? 0 : Math.min(Buckets.MAX_COUNT, range.length() / interval.millis());
        // The array of the buckets' starts is copied as it grows, so for a moment it takes three times its final size.
        snapshot.budget().reserve(3 * expectedCount * Long.BYTES);
        Buckets result = Buckets.of(range, interval, snapshot.manifest().calendar());
        snapshot.budget().release(2 * expectedCount * Long.BYTES);
        return result;
    }
}
