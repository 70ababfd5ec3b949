package io.tidemark.engine.scan.selection;

import static java.util.Comparator.comparingDouble;

import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.engine.scan.table.Table;
import io.tidemark.engine.scan.table.ValueDecoder;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.model.filter.ValuePredicate;
import io.tidemark.storage.column.IntColumn;
import java.nio.LongBuffer;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Narrows a selection of rows to those that pass a filter, one condition at a time. All the threads of a request share
 * one evaluator, and so share what it has learnt: which values pass each condition, and which conditions to try first.
 */
public final class FilterEvaluator {
    /** How many rows the parts of a filter are tried on, to decide their order. */
    private static final int SAMPLE_ROWS = 500;

    // The relative costs of a condition.
    private static final int COST_OF_IN = 1;
    private static final int COST_OF_OTHER_OPERATORS = 3;

    private final SiteDictionary dictionary;
    private final PatternCompiler patterns;
    private final Runnable checkDeadline;
    private final LongConsumer reserveBytes;
    private final Map<Filter.Match, PredicateCache> predicatesByMatch = new ConcurrentHashMap<>();
    private final Map<Filter.Match, ValueList> listsByMatch = new ConcurrentHashMap<>();

    /** For each "all" or "any" filter, its parts in the order of evaluation. Keyed by identity, to avoid hashing. */
    private final Map<Filter, List<Filter>> orderedParts = Collections.synchronizedMap(new IdentityHashMap<>());

    /** Narrows rows by a filter that has no parts. Tables and rollups each do that in their own way. */
    private interface LeafEvaluator {
        SelectedRows narrow(Filter leaf, boolean negated, SelectedRows rows);
    }

    public FilterEvaluator(
            SiteDictionary dictionary, PatternCompiler patterns, Runnable checkDeadline, LongConsumer reserveBytes) {
        this.dictionary = dictionary;
        this.patterns = patterns;
        this.checkDeadline = checkDeadline;
        this.reserveBytes = reserveBytes;
    }

    /** The cells of a rollup that pass a filter, every condition of which must be on the rollup's dimension. */
    public SelectedRows select(Filter filter, IntColumn idsByCell, int cellCount, ScanBuffers buffers) {
        LeafEvaluator leaves =
                (leaf, negated, rows) -> narrowById((Filter.Match) leaf, idsByCell, negated, rows, buffers);
        return narrow(filter, false, SelectedRows.all(cellCount, buffers), buffers, leaves);
    }

    /**
     * The rows among {@code candidates} that pass a filter.
     *
     * @param rowsOfVisitorsWho supplies the table's rows for which a condition on their visitor holds
     */
    SelectedRows select(
            Filter filter,
            Table table,
            SelectedRows candidates,
            Function<Filter.Did, BitSet> rowsOfVisitorsWho,
            ScanBuffers buffers) {
        return narrow(filter, false, candidates, buffers, (leaf, negated, rows) -> {
            if (leaf instanceof Filter.Did did) {
                return narrowByRow(rowsOfVisitorsWho.apply(did), negated, rows, buffers);
            }
            Filter.Match match = (Filter.Match) leaf;
            return match.operator().isNumeric()
                    ? narrowByNumber(match, table, negated, rows, buffers)
                    : narrowByText(match, table, negated, rows, buffers);
        });
    }

    /** The rows that pass the filter or, if {@code negated}, those that fail it. */
    private SelectedRows narrow(
            Filter filter, boolean negated, SelectedRows rows, ScanBuffers buffers, LeafEvaluator leaves) {
        if (rows.count() == 0) {
            return rows;
        }
        if (filter instanceof Filter.Match || filter instanceof Filter.Did) {
            return leaves.narrow(filter, negated, rows);
        }
        if (filter instanceof Filter.Not not) {
            return narrow(not.negated(), !negated, rows, buffers, leaves);
        }
        // "A or B" is "not (not A and not B)". So "any" keeps the rows that fail every part, and then takes their
        // complement. Either way, each part sees only the rows that the parts before it have left undecided.
        boolean isAny = filter instanceof Filter.Any;
        List<Filter> parts = orderedParts.get(filter);
        if (parts == null) {
            Set<Filter> unordered = filter instanceof Filter.Any any ? any.parts() : ((Filter.All) filter).parts();
            parts = mostSelectiveFirst(unordered, isAny, rows, buffers, leaves);
            orderedParts.put(filter, parts);
        }
        SelectedRows remaining = rows;
        for (Filter part : parts) {
            remaining = narrow(part, isAny, remaining, buffers, leaves);
        }
        // The remaining rows are those that pass "all", or that fail "any".
        return isAny == negated ? remaining : rows.without(remaining, buffers);
    }

    /** Orders parts by how many rows of a sample each removes, relative to its cost. */
    private List<Filter> mostSelectiveFirst(
            Set<Filter> parts, boolean negated, SelectedRows rows, ScanBuffers buffers, LeafEvaluator leaves) {
        record Trial(Filter part, double removedPerCost) {}
        SelectedRows sample = new SelectedRows(rows.rows(), Math.min(rows.count(), SAMPLE_ROWS));
        return parts.stream()
                .map(part -> {
                    double removed = sample.count()
                            - narrow(part, negated, sample, buffers, leaves).count();
                    return new Trial(part, removed / cost(part));
                })
                .sorted(comparingDouble(Trial::removedPerCost).reversed())
                .map(Trial::part)
                .toList();
    }

    private static int cost(Filter filter) {
        return filter.leaves()
                .mapToInt(match -> match.operator() == Filter.Operator.IN ? COST_OF_IN : COST_OF_OTHER_OPERATORS)
                .sum();
    }

    private SelectedRows narrowById(
            Filter.Match match, IntColumn idsByRow, boolean negated, SelectedRows rows, ScanBuffers buffers) {
        int[] ids = buffers.temporaryInts(rows.count());
        idsByRow.gatherAscending(rows.rows(), rows.count(), ids);
        return predicateOf(match).byId(idsByRow.limit()).select(rows, ids, negated, buffers);
    }

    private SelectedRows narrowByText(
            Filter.Match match, Table table, boolean negated, SelectedRows rows, ScanBuffers buffers) {
        if (match.operator() == Filter.Operator.IN) {
            return listsByMatch.computeIfAbsent(match, ValueList::new).narrow(table, negated, rows, buffers);
        }
        IntColumn codes = table.codes(match.field());
        int[] keys = buffers.temporaryInts(rows.count());
        PredicateCache predicate = predicateOf(match);
        if (predicate.isWorthSharing()) {
            int idLimit = table.gatherIds(match.field(), codes, rows.rows(), rows.count(), keys);
            return predicate.byId(idLimit).select(rows, keys, negated, buffers);
        }
        codes.gatherAscending(rows.rows(), rows.count(), keys);
        return predicate.byCode(table.texts(match.field())).select(rows, keys, negated, buffers);
    }

    private PredicateCache predicateOf(Filter.Match match) {
        return predicatesByMatch.computeIfAbsent(
                match,
                absent ->
                        new PredicateCache(match, dictionary.of(match.field()), patterns, checkDeadline, reserveBytes));
    }

    private static SelectedRows narrowByRow(BitSet passing, boolean negated, SelectedRows rows, ScanBuffers buffers) {
        int[] kept = buffers.take(rows.count());
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            kept[count] = row;
            count += passing.get(row) != negated ? 1 : 0;
        }
        return new SelectedRows(kept, count);
    }

    private static SelectedRows narrowByNumber(
            Filter.Match match, Table table, boolean negated, SelectedRows rows, ScanBuffers buffers) {
        LongBuffer numbers = table.decodedValues(match.field(), ValueDecoder.NUMBER);
        if (!numbers.hasRemaining()) {
            return negated ? rows : new SelectedRows(rows.rows(), 0);
        }
        DoublePredicate test = ValuePredicate.numeric(match);
        int[] kept = buffers.take(rows.count());
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            kept[count] = row;
            count += test.test(Double.longBitsToDouble(numbers.get(row))) != negated ? 1 : 0;
        }
        return new SelectedRows(kept, count);
    }
}
