package io.tidemark.engine.scan.selection;

import io.tidemark.model.filter.Filter;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.model.filter.ValuePredicate;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.TextColumn;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * Remembers which values of a field pass one condition, by id. A value is tested when a scan first meets it, so even a
 * costly regex runs once for each distinct value, and never for values outside the query's range.
 */
final class PredicateCache {
    /** A field with more text than this has values that rarely repeat, so patterns stop adding to its dictionary. */
    private static final long MAX_SHARED_BYTES = 16 << 20;

    private final Filter.Match match;
    private final Dictionary values;
    private final Predicate<String> predicate;
    private final Runnable checkDeadline;
    private final LongConsumer reserveBytes;
    private volatile byte[] verdictsById = {};

    PredicateCache(
            Filter.Match match,
            Dictionary values,
            PatternCompiler patterns,
            Runnable checkDeadline,
            LongConsumer reserveBytes) {
        this.match = match;
        this.values = values;
        this.predicate = ValuePredicate.of(match, patterns);
        this.checkDeadline = checkDeadline;
        this.reserveBytes = reserveBytes;
    }

    /** Whether a table's codes should be translated into ids, so that it can use the verdicts of the other tables. */
    boolean isWorthSharing() {
        return values.memoryBytes() <= MAX_SHARED_BYTES;
    }

    /** The verdicts that all tables and rollups share, for the ids below {@code idLimit}. */
    Verdicts byId(int idLimit) {
        return new Verdicts(verdictsBelow(idLimit), id -> test(id, values::text), checkDeadline);
    }

    /** Verdicts for one table alone. */
    Verdicts byCode(TextColumn texts) {
        return new Verdicts(new byte[texts.size()], code -> test(code, texts::text), checkDeadline);
    }

    private boolean test(int key, IntFunction<String> textOf) {
        return predicate.test(key == Dictionary.MISSING ? Filter.MISSING : textOf.apply(key));
    }

    /** The verdicts, grown if need be to cover every id below {@code idLimit}. */
    private byte[] verdictsBelow(int idLimit) {
        byte[] verdicts = verdictsById;
        if (verdicts.length >= idLimit) {
            return verdicts;
        }
        // Reserving may wait for another query to end, and that query may need the dictionary's lock. So reserve first.
        reserveBytes.accept(grownLength(verdicts.length) - verdicts.length);
        synchronized (values) {
            verdicts = verdictsById;
            int oldLength = verdicts.length;
            if (oldLength >= idLimit) {
                return verdicts;
            }
            verdicts = Arrays.copyOf(verdicts, grownLength(oldLength));
            if (match.operator() == Filter.Operator.IN) {
                // Only the listed values can pass, and looking those few up is cheaper than testing all the others.
                Arrays.fill(verdicts, oldLength, Math.max(oldLength, values.size()), Verdicts.FAILS);
                for (String listed : match.values()) {
                    verdicts[values.find(listed)] = Verdicts.UNKNOWN;
                }
            }
            verdictsById = verdicts;
        }
        return verdicts;
    }

    private int grownLength(int length) {
        return Math.max(values.size(), length + length / 2);
    }
}
