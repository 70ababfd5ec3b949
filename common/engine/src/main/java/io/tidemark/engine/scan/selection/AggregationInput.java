package io.tidemark.engine.scan.selection;

import io.tidemark.engine.scan.table.Table;
import io.tidemark.engine.scan.table.VisitIndex;
import io.tidemark.storage.column.IntColumn;
import org.jspecify.annotations.Nullable;

/**
 * Selected events as a list of <em>entries</em> for the aggregator to count. An entry is one event in an {@link
 * EventSelection}, and all the selected events of one visit in a {@link VisitSelection}. This class offers what makes
 * sense for both.
 *
 * <p>Each array has an element for each entry, in the table's order, and is read-only. It is computed on first use, and
 * then shared by all the aggregations that have the same filter.
 *
 * <p>A <em>stamp</em> identifies a visitor or a visit within this table. Stamps never decrease from one entry to the next,
 * which lets distinct ones be counted without a set. Events without a visitor have stamp 0.
 */
public abstract sealed class AggregationInput permits EventSelection, VisitSelection {
    final Table table;
    final ScanBuffers buffers;

    private int @Nullable [] visitorStamps;
    private int @Nullable [] visitStamps;
    private int @Nullable [] bounceFlags;
    private int @Nullable [] visitMillis;

    AggregationInput(Table table, ScanBuffers buffers) {
        this.table = table;
        this.buffers = buffers;
    }

    /** The number of entries. */
    public abstract int size();

    /** Each entry's row or its visit. */
    public abstract int[] positions();

    /** The table's codes of a field's values, to be read at the {@link #positions}. */
    abstract IntColumn codes(String field);

    /** How many selected events each entry has. */
    public abstract int[] eventCounts();

    /** How many selected pageviews each entry has. */
    public abstract int[] pageviewCounts();

    /** The number of each entry's visit in the table's {@link VisitIndex}. */
    abstract int[] visitNumbers();

    /** Fills {@code ids} with the site dictionary's id of each entry's value, and returns a number above them all. */
    public int gatherIds(String field, int[] ids) {
        return table.gatherIds(field, codes(field), positions(), size(), ids);
    }

    /** 1 for each entry. */
    public int[] ones() {
        return buffers.ones(size());
    }

    /** No stamp is higher than this, since a table cannot have more visitors or visits than rows. */
    public int maxStamp() {
        return table.size();
    }

    public int[] visitorStamps() {
        if (visitorStamps == null) {
            visitorStamps = gather(table.visits().visitors(), visitNumbers());
        }
        return visitorStamps;
    }

    public int[] visitStamps() {
        if (visitStamps == null) {
            int[] visits = visitNumbers();
            int[] stamps = buffers.take(size());
            // The first visit numbers are placeholders for events without a visitor. They all get stamp 0, and the real
            // visits count from 1. With two placeholders, the visits 0, 1, 2, 3 get the stamps 0, 0, 1, 2.
            for (int i = 0, placeholders = table.visits().anonymousCount(); i < size(); i++) {
                stamps[i] = Math.max(0, visits[i] + 1 - placeholders);
            }
            visitStamps = stamps;
        }
        return visitStamps;
    }

    /** 1 if the entry's whole visit has a single event, and otherwise 0. Events that were not selected count too. */
    public int[] bounceFlags() {
        if (bounceFlags == null) {
            int[] visits = visitNumbers();
            int[] flags = buffers.take(size());
            IntColumn firstRows = table.visits().firstRows();
            for (int i = 0; i < size(); i++) {
                int eventsInVisit = firstRows.get(visits[i] + 1) - firstRows.get(visits[i]);
                // 1 if eventsInVisit < 2: only then is the difference negative, and the shift extracts its sign bit.
                flags[i] = (eventsInVisit - 2) >>> 31;
            }
            bounceFlags = flags;
        }
        return bounceFlags;
    }

    /** How long the entry's whole visit lasted, including events that were not selected. */
    public int[] visitMillis() {
        if (visitMillis == null) {
            visitMillis = gather(table.visits().durationsMillis(), visitNumbers());
        }
        return visitMillis;
    }

    /** Reads a column at one index for each entry. */
    int[] gather(IntColumn column, int[] indexes) {
        int[] values = buffers.take(size());
        column.gather(indexes, size(), values);
        return values;
    }
}
