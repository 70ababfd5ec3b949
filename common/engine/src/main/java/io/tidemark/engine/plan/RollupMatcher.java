package io.tidemark.engine.plan;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.filter.Filter;
import io.tidemark.model.measure.Measure;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.RollupState;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says which stored rollups hold what one aggregation needs. A rollup is grouped by a single dimension, so it can only
 * answer an aggregation that groups and filters by at most one field. Whether it is up to date is the planner's concern.
 */
final class RollupMatcher {
    private final Set<Measure> measures;

    /** The dimension whose rollups could answer, or null if none can. */
    private final @Nullable String dimension;

    /** Nearly all days of a site have the same schema, so each schema is examined only once. */
    private final Map<RollupSchema, Set<Grain>> usableGrainsBySchema = new HashMap<>();

    RollupMatcher(AggregationShape shape, Bypass bypass) {
        this.measures = shape.measures();
        this.dimension = bypass.rollups() ? null : dimensionOf(shape);
    }

    private static @Nullable String dimensionOf(AggregationShape shape) {
        List<String> fields = shape.fields().toList();
        if (fields.size() > 1 || shape.filter().spansEvents()) {
            return null;
        }
        if (fields.isEmpty()) {
            return RollupSchema.TOTALS;
        }
        // Without groups, a filter that admits several values adds up their cells. One visitor can be in several of
        // those cells, so counts of visitors and visits would come out too high.
        boolean selectsOneValue = shape.filter() instanceof Filter.Match match
                && match.operator() == Filter.Operator.IN
                && match.values().size() == 1;
        boolean addsCells = shape.groups().isEmpty() && !selectsOneValue;
        return addsCells && shape.measures().stream().anyMatch(Measure::needsVisits) ? null : fields.get(0);
    }

    /** Whether a day's or a month's rollups include one of this grain that has the dimension and all the measures. */
    boolean matches(RollupState rollup, Grain grain) {
        return dimension != null
                && rollup.grains().contains(grain)
                && !rollup.leftOut().contains(dimension)
                && !rollup.prunedAt(grain).contains(dimension)
                && usableGrainsBySchema
                        .computeIfAbsent(rollup.schema(), this::usableGrains)
                        .contains(grain);
    }

    /** The key of a rollup that {@link #matches}. */
    RollupRead.Key keyOf(RollupState rollup, Grain grain, long startMillis) {
        return new RollupRead.Key(grain, startMillis, requireNonNull(dimension), rollup.stamp());
    }

    private Set<Grain> usableGrains(RollupSchema schema) {
        String needed = requireNonNull(dimension);
        Set<Grain> grains = EnumSet.allOf(Grain.class);
        grains.removeIf(grain -> !schema.holds(grain, needed)
                || !measures.stream().allMatch(measure -> schema.holds(grain, needed, measure)));
        return grains;
    }
}
