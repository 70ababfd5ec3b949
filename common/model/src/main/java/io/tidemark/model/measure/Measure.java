package io.tidemark.model.measure;

import io.tidemark.model.event.Field;
import java.util.List;

/**
 * State that is accumulated for each group of events, and that can be merged with the same measure of other events. The
 * metrics that users ask for are derived from measures once all merging is done.
 *
 * <p>Where a measure has several fields, it is over the product of their values, as in {@code sum(props.price *
 * props.quantity)}.
 */
public sealed interface Measure
        permits Count, Measure.Sum, Measure.Moments, Measure.Quantiles, Measure.Distinct, Measure.ValueCount {
    /** The fields whose values it reads. */
    List<String> fields();

    /** Whether what an event adds to it depends on the visitor's other events of that day. */
    default boolean needsVisits() {
        return fields().stream().anyMatch(Field::belongsToVisit);
    }

    /** Count and sum. It is the cheap part of {@link Moments}, and enough for sums and averages. */
    record Sum(List<String> fields) implements Measure {}

    /** Count, sum, minimum, maximum and variance. */
    record Moments(List<String> fields) implements Measure {}

    /** A sketch of the distribution, for percentiles. */
    record Quantiles(List<String> fields) implements Measure {}

    /** The distinct values of a field. */
    record Distinct(String field) implements Measure {
        @Override
        public List<String> fields() {
            return List.of(field);
        }
    }

    /** The exact number of a field's values, a missing one included. It is only for ungrouped scans of raw events. */
    record ValueCount(String field) implements Measure {
        @Override
        public List<String> fields() {
            return List.of(field);
        }
    }
}
