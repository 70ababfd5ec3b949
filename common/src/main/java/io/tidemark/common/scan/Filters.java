package io.tidemark.common.scan;

import io.tidemark.common.column.Codes;
import io.tidemark.common.query.Filter;
import io.tidemark.common.query.ValueTest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoublePredicate;
import java.util.function.LongConsumer;

/** Narrows rows by filters. One request's threads share it, and with it what is known of each value. */
public final class Filters {
    private final Vocabulary vocabulary;
    private final Runnable checkDeadline;
    private final LongConsumer reserve;
    private final Map<Filter.Match, Verdicts> verdicts = new ConcurrentHashMap<>();

    public Filters(Vocabulary vocabulary, Runnable checkDeadline, LongConsumer reserve) {
        this.vocabulary = vocabulary;
        this.checkDeadline = checkDeadline;
        this.reserve = reserve;
    }

    /** The cells that meet a filter on their one dimension, whose ids are given. */
    public Rows select(Filter filter, Codes ids, int cells, Buffers buffers) {
        Rows all = new Rows(buffers.identity(cells), cells);
        return narrow(filter, false, all, buffers, (match, negated, rows) -> byId(match, ids, negated, rows, buffers));
    }

    Rows select(Filter filter, Table table, Rows among, Buffers buffers) {
        return narrow(
                filter,
                false,
                among,
                buffers,
                (match, negated, rows) -> match.operator().isNumeric()
                        ? byNumber(match, table, negated, rows, buffers)
                        : byId(match, table.ids(match.field()), negated, rows, buffers));
    }

    private interface Leaves {
        Rows narrow(Filter.Match match, boolean negated, Rows rows);
    }

    private static Rows narrow(Filter filter, boolean negated, Rows rows, Buffers buffers, Leaves leaves) {
        if (rows.count() == 0) {
            return rows;
        }
        if (filter instanceof Filter.Match match) {
            return leaves.narrow(match, negated, rows);
        }
        if (filter instanceof Filter.Not not) {
            return narrow(not.negated(), !negated, rows, buffers, leaves);
        }
        // "Any" is what is left over by "all fail", so both only ever narrow.
        boolean isAny = filter instanceof Filter.Any;
        Rows left = rows;
        for (Filter part : filter instanceof Filter.Any any ? any.parts() : ((Filter.All) filter).parts()) {
            left = narrow(part, isAny, left, buffers, leaves);
        }
        return isAny == negated ? left : rows.without(left, buffers);
    }

    private Rows byId(Filter.Match match, Codes column, boolean negated, Rows rows, Buffers buffers) {
        int[] kept = buffers.take(rows.count());
        int[] ids = buffers.spare(rows.count());
        column.gather(rows.numbers(), rows.count(), ids);
        int count = verdicts.computeIfAbsent(
                        match, it -> new Verdicts(it, vocabulary.of(it.field()), checkDeadline, reserve))
                .select(rows.numbers(), ids, rows.count(), column.limit(), negated, kept);
        return new Rows(kept, count);
    }

    private static Rows byNumber(Filter.Match match, Table table, boolean negated, Rows rows, Buffers buffers) {
        long[] numbers = table.meanings(match.field(), Meaning.NUMBER);
        if (numbers == Table.NO_VALUES) {
            return negated ? rows : new Rows(rows.numbers(), 0);
        }
        DoublePredicate test = ValueTest.numeric(match);
        int[] kept = buffers.take(rows.count());
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.numbers()[i];
            kept[count] = row;
            count += test.test(Double.longBitsToDouble(numbers[row])) != negated ? 1 : 0;
        }
        return new Rows(kept, count);
    }
}
