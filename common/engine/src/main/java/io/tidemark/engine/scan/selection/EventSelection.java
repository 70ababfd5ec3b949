package io.tidemark.engine.scan.selection;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.tidemark.engine.scan.table.HistogramBins;
import io.tidemark.engine.scan.table.Table;
import io.tidemark.engine.scan.table.ValueDecoder;
import io.tidemark.storage.column.IntColumn;
import java.nio.LongBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of a table that lie in a range and pass a filter, with an entry for each event. Beyond what any {@link
 * AggregationInput} has, it offers the values of single events: their statuses, numbers and hashes.
 */
public final class EventSelection extends AggregationInput {
    private final SelectedRows selectedRows;

    private int @Nullable [] pageviewFlags;
    private int @Nullable [] statusClasses;
    private int @Nullable [] visitNumbers;
    private @Nullable VisitSelection byVisit;

    EventSelection(Table table, SelectedRows selectedRows, ScanBuffers buffers) {
        super(table, buffers);
        this.selectedRows = selectedRows;
    }

    public Table table() {
        return table;
    }

    /**
     * The same events with an entry for each visit, which is less to count. If one of the fields to group by changes
     * within a visit, that is impossible, and this selection itself is returned.
     */
    public AggregationInput byVisitIfConstant(String[] groupFields) {
        for (String field : groupFields) {
            if (table.codesByVisit(field).isEmpty()) {
                return this;
            }
        }
        if (byVisit == null) {
            byVisit = new VisitSelection(this);
        }
        return byVisit;
    }

    @Override
    public int size() {
        return selectedRows.count();
    }

    @Override
    public int[] positions() {
        return selectedRows.rows();
    }

    @Override
    IntColumn codes(String field) {
        return table.codes(field);
    }

    @Override
    public int[] eventCounts() {
        return ones();
    }

    @Override
    public int[] pageviewCounts() {
        if (pageviewFlags == null) {
            pageviewFlags = gatherRows(table.pageviewFlags());
        }
        return pageviewFlags;
    }

    @Override
    int[] visitNumbers() {
        if (visitNumbers == null) {
            visitNumbers = gatherRows(table.visits().visitsByRow());
        }
        return visitNumbers;
    }

    /** For each entry, the hundreds of its status, or 0 if it has none. */
    public int[] statusClasses() {
        if (statusClasses == null) {
            statusClasses = gatherRows(table.statusClasses());
        }
        return statusClasses;
    }

    /** The hashes of a field's values, to be read at the {@link #positions}, or empty if no event has one. */
    public LongBuffer hashesByRow(String field) {
        return table.decodedValues(field, ValueDecoder.HASH);
    }

    /**
     * The product of some fields as the bits of a double, to be read at the {@link #positions}, or empty if no
     * event has one of the fields. It is NaN where a factor is not a number. The buffer is valid only until the next call.
     */
    public LongBuffer productsByRow(List<String> factors) {
        LongBuffer products = table.decodedValues(factors.get(0), ValueDecoder.NUMBER);
        for (String factor : factors.subList(1, factors.size())) {
            LongBuffer numbers = table.decodedValues(factor, ValueDecoder.NUMBER);
            if (!products.hasRemaining() || !numbers.hasRemaining()) {
                return LongBuffer.allocate(0);
            }
            // The first factor's column is cached and shared, so it cannot be multiplied in place.
            long[] next = buffers.temporaryLongs(table.size());
            int[] rows = positions();
            for (int i = 0, size = size(); i < size; i++) {
                int row = rows[i];
                next[row] =
                        doubleToRawLongBits(longBitsToDouble(products.get(row)) * longBitsToDouble(numbers.get(row)));
            }
            products = LongBuffer.wrap(next);
        }
        return products;
    }

    private int[] gatherRows(IntColumn column) {
        int[] values = buffers.take(size());
        column.gatherAscending(positions(), size(), values);
        return values;
    }

    /** Sets {@code out[i]} to the {@linkplain HistogramBins bin} of entry {@code i}'s product of some fields. */
    public void histogramBins(List<String> factors, int[] out) {
        // The bins of a single field are cached with the table, which saves a logarithm for each event.
        if (factors.size() == 1) {
            table.histogramBins(factors.get(0)).gatherAscending(positions(), size(), out);
            return;
        }
        LongBuffer products = productsByRow(factors);
        int[] rows = positions();
        for (int i = 0; i < size(); i++) {
            out[i] = !products.hasRemaining()
                    ? HistogramBins.NONE
                    : HistogramBins.of(longBitsToDouble(products.get(rows[i])));
        }
    }
}
