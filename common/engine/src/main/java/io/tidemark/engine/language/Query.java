package io.tidemark.engine.language;

import io.tidemark.model.filter.Filter;
import io.tidemark.model.measure.Count;
import io.tidemark.model.time.Interval;
import io.tidemark.model.time.TimeRange;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been parsed and checked. Its filter and groups may still name the field "goal", which {@code
 * goals} resolves.
 *
 * @param interval the width of the time buckets, or null for one bucket over the whole range
 * @param groups the fields to group by
 * @param requiredCount a group gets a row only if this count is above 0. It is {@link Count#EVENTS}, unless a filter has
 *     been replaced by a count of the events that pass it.
 * @param order the sort keys, most significant first. They end with all the group fields, so no two groups tie.
 * @param offset how many groups to skip
 * @param limit how many groups to return at most
 */
public record Query(
        TimeRange range,
        @Nullable Comparison comparison,
        @Nullable Interval interval,
        List<Metric> metrics,
        List<String> groups,
        Filter filter,
        Count requiredCount,
        GoalResolver goals,
        List<SortKey> order,
        int offset,
        int limit) {

    /** One key of {@code order_by}. */
    public sealed interface SortKey {
        boolean descending();

        /** The metric need not be one of those that the query shows. */
        record ByMetric(Metric metric, boolean descending) implements SortKey {}

        /** The field is one of the query's group fields. */
        record ByField(String field, boolean descending) implements SortKey {}
    }

    /** The metrics that the groups are ordered by. */
    public List<Metric> sortMetrics() {
        return order.stream()
                .flatMap(key -> key instanceof SortKey.ByMetric by ? Stream.of(by.metric()) : Stream.empty())
                .toList();
    }

    public Query withPage(int newOffset, int newLimit) {
        return new Query(
                range, comparison, interval, metrics, groups, filter, requiredCount, goals, order, newOffset, newLimit);
    }

    public Query withFilter(Filter newFilter, Count newRequiredCount) {
        return new Query(
                range, comparison, interval, metrics, groups, newFilter, newRequiredCount, goals, order, offset, limit);
    }
}
