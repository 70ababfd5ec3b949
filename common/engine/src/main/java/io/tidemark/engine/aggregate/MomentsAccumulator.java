package io.tidemark.engine.aggregate;

import static java.lang.Double.longBitsToDouble;

import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.storage.column.BitPacking;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The count and sum of numbers for each cell, and optionally their spread: the minimum, maximum and standard deviation.
 *
 * <p>The deviation is computed from each number's distance to a <em>pivot</em>, which is the first number that the cell
 * received. Summing the squares of the numbers themselves would lose all precision when they are large and close
 * together, and keeping a running mean would cost a division for each event.
 *
 * <p><b>Stored format.</b> The vector {@code count(field)} has each cell's bit-packed count. The vectors {@code sum},
 * {@code min}, {@code max} and {@code m2} (the sum of squared distances from the mean) are named likewise. They hold the
 * bits of doubles, and have an element only for the cells whose count is not 0.
 */
public final class MomentsAccumulator extends Accumulator {
    // The offsets of a cell's statistics from its start in `state`.
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int MIN = 2;
    private static final int MAX = 3;
    private static final int PIVOT = 4;
    private static final int SUM_OF_DISTANCES = 5;
    private static final int SUM_OF_SQUARED_DISTANCES = 6;

    private final List<String> factors;
    private final boolean withSpread;

    /** How many statistics each cell has. */
    private final int stride;

    /** A cell's statistics lie together from {@code cell * stride}, so that an event touches one place in memory. */
    private double[] state = {};

    /** Without spread, it keeps only counts and sums, and cannot be written to a rollup. */
    MomentsAccumulator(List<String> factors, boolean withSpread, MemoryAccount account) {
        super(account);
        this.factors = factors;
        this.withSpread = withSpread;
        this.stride = 1 + (withSpread ? SUM_OF_SQUARED_DISTANCES : SUM);
    }

    public double count(int cell) {
        return state[cell * stride + COUNT];
    }

    public double sum(int cell) {
        return state[cell * stride + SUM];
    }

    /** NaN for a cell without numbers, as are the maximum, the mean and the deviation. */
    public double min(int cell) {
        return count(cell) == 0 ? Double.NaN : state[cell * stride + MIN];
    }

    public double max(int cell) {
        return count(cell) == 0 ? Double.NaN : state[cell * stride + MAX];
    }

    public double mean(int cell) {
        return sum(cell) / count(cell);
    }

    /** The population standard deviation. It is exactly 0 if all the numbers are equal, despite any rounding. */
    public double deviation(int cell) {
        return min(cell) == max(cell) ? 0 : Math.sqrt(squaresAboutMean(cell) / count(cell));
    }

    /** The sum of squared distances from the mean. Rounding could make it slightly negative, hence the floor. */
    private double squaresAboutMean(int cell) {
        double distances = state[cell * stride + SUM_OF_DISTANCES];
        return Math.max(0, state[cell * stride + SUM_OF_SQUARED_DISTANCES] - distances * distances / count(cell));
    }

    @Override
    void ensureCapacity(int cellCount) {
        if (state.length < cellCount * stride) {
            state = account.resize(state, grownCapacity(state.length / stride, cellCount) * stride);
        }
    }

    @Override
    void add(EventSelection events, int[] cells, ScanBuffers scratch) {
        LongBuffer values = events.productsByRow(factors);
        if (!values.hasRemaining()) {
            return;
        }
        int[] rows = events.positions();
        if (!withSpread) {
            addSums(values, rows, cells, events.size());
            return;
        }
        for (int i = 0, size = events.size(); i < size; i++) {
            double value = longBitsToDouble(values.get(rows[i]));
            if (!Double.isNaN(value)) {
                addSummary(cells[i] * stride, 1, value, value, value, value, 0);
            }
        }
    }

    /**
     * A loop of its own, which the JIT compiler need not shape for the slower case too. It repeats {@link #addSum} with a
     * constant stride, because calling that method makes a grouped mean measurably slower.
     */
    private void addSums(LongBuffer values, int[] rows, int[] cells, int size) {
        double[] sums = state;
        for (int i = 0; i < size; i++) {
            double value = longBitsToDouble(values.get(rows[i]));
            if (!Double.isNaN(value)) {
                int offset = cells[i] * (SUM + 1);
                sums[offset + COUNT]++;
                sums[offset + SUM] += value;
            }
        }
    }

    @Override
    void merge(Accumulator other, int[] targets, int count, ScanBuffers scratch) {
        double[] source = ((MomentsAccumulator) other).state;
        for (int i = 0, from = 0; i < count; i++, from += stride) {
            if (targets[i] == SKIP || source[from + COUNT] == 0) {
                continue;
            }
            int to = targets[i] * stride;
            if (withSpread) {
                addSpread(
                        to,
                        source[from + COUNT],
                        source[from + MIN],
                        source[from + MAX],
                        source[from + PIVOT],
                        source[from + SUM_OF_DISTANCES],
                        source[from + SUM_OF_SQUARED_DISTANCES]);
            }
            addSum(to, source[from + COUNT], source[from + SUM]);
        }
    }

    /** Adds a summary of some numbers to the cell that starts at {@code offset}. One number is a summary of itself. */
    private void addSummary(
            int offset, double count, double sum, double min, double max, double mean, double squaresAboutMean) {
        if (withSpread) {
            // The mean serves as the pivot, and the distances from a mean sum to 0.
            addSpread(offset, count, min, max, mean, 0, squaresAboutMean);
        }
        addSum(offset, count, sum);
    }

    private void addSum(int offset, double count, double sum) {
        state[offset + COUNT] += count;
        state[offset + SUM] += sum;
    }

    /** Must come before {@link #addSum}, since it recognises an empty cell by its count. */
    private void addSpread(
            int offset, double count, double min, double max, double pivot, double distances, double squares) {
        double[] cells = state;
        if (cells[offset + COUNT] == 0) {
            cells[offset + MIN] = min;
            cells[offset + MAX] = max;
            cells[offset + PIVOT] = pivot;
        }
        // The new numbers were measured from their own pivot. From this cell's pivot, each distance d is d + shift, and
        // its square is d^2 + shift * (2d + shift). Summing those over the numbers gives the last two lines.
        double shift = pivot - cells[offset + PIVOT];
        cells[offset + MIN] = Math.min(cells[offset + MIN], min);
        cells[offset + MAX] = Math.max(cells[offset + MAX], max);
        cells[offset + SUM_OF_DISTANCES] += distances + count * shift;
        cells[offset + SUM_OF_SQUARED_DISTANCES] += squares + shift * (2 * distances + count * shift);
    }

    @Override
    void write(int cellCount, Map<String, byte[]> vectors) {
        int[] nonEmpty =
                IntStream.range(0, cellCount).filter(cell -> count(cell) > 0).toArray();
        if (nonEmpty.length > 0) {
            vectors.put(vectorName("count", factors), BitPacking.pack(cell -> (long) count(cell), cellCount));
            vectors.put(vectorName("sum", factors), packDoubles(nonEmpty, this::sum));
            vectors.put(vectorName("min", factors), packDoubles(nonEmpty, this::min));
            vectors.put(vectorName("max", factors), packDoubles(nonEmpty, this::max));
            vectors.put(vectorName("m2", factors), packDoubles(nonEmpty, this::squaresAboutMean));
        }
    }

    @Override
    void read(int cellCount, Map<String, byte[]> vectors) {
        if (!vectors.containsKey(vectorName("count", factors))) {
            return;
        }
        long[] counts = unpack(vectors, "count", cellCount);
        int[] nonEmpty =
                IntStream.range(0, cellCount).filter(cell -> counts[cell] > 0).toArray();
        long[] sums = unpack(vectors, "sum", nonEmpty.length);
        long[] mins = unpack(vectors, "min", nonEmpty.length);
        long[] maxes = unpack(vectors, "max", nonEmpty.length);
        long[] squares = unpack(vectors, "m2", nonEmpty.length);
        for (int i = 0; i < nonEmpty.length; i++) {
            double count = (double) counts[nonEmpty[i]];
            double sum = longBitsToDouble(sums[i]);
            double min = longBitsToDouble(mins[i]);
            double max = longBitsToDouble(maxes[i]);
            addSummary(nonEmpty[i] * stride, count, sum, min, max, sum / count, longBitsToDouble(squares[i]));
        }
    }

    private static byte[] packDoubles(int[] cells, IntToDoubleFunction statistic) {
        return BitPacking.pack(i -> Double.doubleToLongBits(statistic.applyAsDouble(cells[i])), cells.length);
    }

    private long[] unpack(Map<String, byte[]> vectors, String statistic, int expectedLength) {
        long[] numbers = BitPacking.unpackLongs(vectors.getOrDefault(vectorName(statistic, factors), new byte[0]));
        checkVectorLengths(numbers.length == expectedLength);
        return numbers;
    }

    @Override
    public long memoryBytes() {
        return (long) Double.BYTES * state.length;
    }
}
