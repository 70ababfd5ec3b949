package io.tidemark.engine.aggregate;

import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.measure.Count;
import io.tidemark.model.measure.Measure;
import io.tidemark.storage.column.FormatException;
import java.util.List;
import java.util.Map;

/**
 * The state of one measure for all the cells of an {@link Aggregator}, in arrays indexed by cell. Each call handles a
 * whole batch of events or cells, so the cost of a virtual call is paid once for each batch.
 *
 * <p>Not thread-safe while it is being filled. Once finished and part of {@link AggregateCells}, it is only read.
 */
public abstract sealed class Accumulator
        permits CountAccumulator, MomentsAccumulator, QuantileAccumulator, DistinctAccumulator, ValueCountAccumulator {

    /** As the target of a merge, leaves that cell out. */
    static final int SKIP = -1;

    /** Charged for all growth, until {@link #finish}. */
    MemoryAccount account;

    Accumulator(MemoryAccount account) {
        this.account = account;
    }

    static Accumulator of(Measure measure, MemoryAccount account) {
        if (measure instanceof Count count) {
            return CountAccumulator.counting(count, account);
        }
        if (measure instanceof Measure.Distinct distinct) {
            return new DistinctAccumulator(distinct.field(), account);
        }
        if (measure instanceof Measure.ValueCount values) {
            return new ValueCountAccumulator(values.field(), account);
        }
        if (measure instanceof Measure.Quantiles) {
            return new QuantileAccumulator(measure.fields(), account);
        }
        return new MomentsAccumulator(measure.fields(), measure instanceof Measure.Moments, account);
    }

    /** Makes room for this many cells. It must be called before anything is added to a new cell. */
    abstract void ensureCapacity(int cellCount);

    /**
     * Adds event {@code i} to cell {@code cells[i]}. A visitor who appears in two calls is counted twice, so a caller that
     * counts visitors or visits must bring all of a visitor's events of one day at once.
     */
    abstract void add(EventSelection events, int[] cells, ScanBuffers scratch);

    /**
     * Adds cell {@code i} of {@code other} to cell {@code targets[i]}, for each {@code i} below {@code count}.
     *
     * @param other an accumulator of the same measure, and so of the same class
     */
    abstract void merge(Accumulator other, int[] targets, int count, ScanBuffers scratch);

    /** The inverse of {@link #merge}. Only counts have one. */
    void subtract(Accumulator other, int[] targets, int count) {
        throw new UnsupportedOperationException(getClass().getSimpleName() + " cannot subtract");
    }

    /** Drops what only adding needs. That includes the account, or a cached result would keep its request in memory. */
    void finish() {
        account = MemoryAccount.UNMETERED;
    }

    /** Adds the first {@code cellCount} cells to a rollup's named vectors, or nothing if all those cells are empty. */
    abstract void write(int cellCount, Map<String, byte[]> vectors);

    /** Fills {@code cellCount} empty cells from what {@link #write} stored. */
    abstract void read(int cellCount, Map<String, byte[]> vectors);

    public abstract long memoryBytes();

    /** Grows by at least half, so that adding cells a few at a time does not copy the arrays each time. */
    static int grownCapacity(int current, int needed) {
        return Math.max(needed, current + current / 2);
    }

    /** The name of a rollup's vector, such as {@code sum(props.price * props.quantity)}. */
    static String vectorName(String statistic, List<String> factors) {
        return statistic + "(" + String.join(" * ", factors) + ")";
    }

    static void checkVectorLengths(boolean agree) {
        FormatException.check(agree, "a rollup's vectors differ in length");
    }
}
