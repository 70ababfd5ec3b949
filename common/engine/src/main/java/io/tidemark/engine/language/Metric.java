package io.tidemark.engine.language;

import io.tidemark.engine.aggregate.Aggregator;
import io.tidemark.model.measure.Count;
import io.tidemark.model.measure.Measure;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/**
 * A number that a query can ask for, and how to derive it from measures. Measures are what the engine computes and can
 * merge, such as two counts; a metric is what users see, such as their ratio. NaN stands for the API's {@code null}.
 *
 * @param name as the query spelled it
 * @param emptyValue its value over no events
 * @param formula given an aggregator that has the measures, returns the metric's value for each cell
 */
public record Metric(
        String name, Set<Measure> measures, double emptyValue, Function<Aggregator, IntToDoubleFunction> formula) {

    static final String CONVERSION_RATE = "conversion_rate";

    /**
     * The conversion rate is the one metric that needs two aggregations. Its formula gives only the numerator, the row's
     * visitors. The answer divides that by the visitors of the same row without its goal.
     */
    public boolean isConversionRate() {
        return name.equals(CONVERSION_RATE);
    }

    /** Whether it is one count as it stands, which can only rise when more events are included. */
    public boolean isCount() {
        return !isConversionRate()
                && measures.size() == 1
                && measures.iterator().next() instanceof Count;
    }
}
