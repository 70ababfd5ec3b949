package io.tidemark.engine.scan.selection;

import io.tidemark.engine.scan.table.Table;
import io.tidemark.engine.scan.table.VisitIndex;
import io.tidemark.model.filter.Filter;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.IntColumn;
import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.IdentityHashMap;

/**
 * Selects events from one table within one time range. A dashboard's panels mostly share a filter, so each filter is
 * evaluated once and its result reused. It belongs to one thread, and is valid until its buffers are released.
 */
public final class SelectionCache {
    private final Table table;
    private final FilterEvaluator filters;
    private final ScanBuffers buffers;
    private final SelectedRows rowsInRange;

    // Keyed by identity, because hashing a filter's long list of values again for each table would be slow.
    private final IdentityHashMap<Filter, EventSelection> selectionsByFilter = new IdentityHashMap<>();
    private final IdentityHashMap<Filter.Did, BitSet> rowsByDidFilter = new IdentityHashMap<>();

    public SelectionCache(Table table, TimeRange range, FilterEvaluator filters, ScanBuffers buffers) {
        this.table = table;
        this.filters = filters;
        this.buffers = buffers;
        this.rowsInRange = rowsWithin(range.clip(table.day()));
    }

    public int eventsInRange() {
        return rowsInRange.count();
    }

    /** The events in the range that pass a filter. The result is reused only if the same filter object is passed. */
    public EventSelection of(Filter filter) {
        EventSelection selection = selectionsByFilter.get(filter);
        if (selection == null) {
            SelectedRows rows = filter instanceof Filter.After after
                    ? rowsAfter(of(after.before()), of(after.step()))
                    : filters.select(filter, table, rowsInRange, this::rowsOfVisitorsWho, buffers);
            selection = new EventSelection(table, rows, buffers);
            selectionsByFilter.put(filter, selection);
        }
        return selection;
    }

    private SelectedRows rowsWithin(TimeRange range) {
        SelectedRows candidates = SelectedRows.all(table.size(), buffers);
        if (range.contains(table.span())) {
            return candidates;
        }
        // In milliseconds since the day began, like the table's times.
        int from = (int) (range.from() - table.day().from());
        int to = (int) (range.to() - table.day().from());
        int[] kept = buffers.take(table.size());
        int hour = (int) (from / SiteCalendar.HOUR_MILLIS);
        boolean isWithinOneHour = to <= (hour + 1) * SiteCalendar.HOUR_MILLIS;
        if (isWithinOneHour) {
            // The loop below may then read and write the same array, which is safe as it never writes ahead.
            candidates = new SelectedRows(kept, table.hours().rowsOf(hour, kept));
            if (range.length() == SiteCalendar.HOUR_MILLIS) {
                return candidates;
            }
        }
        IntBuffer times = table.times();
        int count = 0;
        for (int i = 0; i < candidates.count(); i++) {
            int row = candidates.rows()[i];
            kept[count] = row;
            // Adds 1 if from <= time < to, without a branch. (time - to) has its sign bit set if time < to, and
            // ~(time - from) has it set if time >= from. The AND requires both, and the shift extracts that bit.
            int time = times.get(row);
            count += ((time - to) & ~(time - from)) >>> 31;
        }
        return new SelectedRows(kept, count);
    }

    private BitSet rowsOfVisitorsWho(Filter.Did did) {
        return rowsByDidFilter.computeIfAbsent(did, absent -> widenToVisitors(of(did.event())));
    }

    /** Some rows, and all the other rows of their visitors. A visitor's rows are adjacent, so one pass is enough. */
    private BitSet widenToVisitors(EventSelection selected) {
        VisitIndex visits = table.visits();
        IntColumn visitors = visits.visitors();
        BitSet rows = new BitSet(table.size());
        for (int i = 0, endOfVisitor = 0; i < selected.size(); i++) {
            if (selected.positions()[i] < endOfVisitor) {
                continue;
            }
            int first = selected.visitNumbers()[i];
            int last = first;
            // Visitor number 0 holds the events without a visitor, which are unrelated to each other.
            int visitor = visitors.get(first);
            while (visitor != 0 && first > 0 && visitors.get(first - 1) == visitor) {
                first--;
            }
            while (visitor != 0 && last + 1 < visits.count() && visitors.get(last + 1) == visitor) {
                last++;
            }
            endOfVisitor = visits.firstRows().get(last + 1);
            rows.set(visits.firstRows().get(first), endOfVisitor);
        }
        return rows;
    }

    /** A funnel's step: the events of {@code step} whose visitor has a strictly earlier event in {@code before}. */
    private SelectedRows rowsAfter(EventSelection before, EventSelection step) {
        IntBuffer times = table.times();
        int[] beforeVisitors = before.visitorStamps();
        int[] stepVisitors = step.visitorStamps();
        int[] kept = buffers.take(step.size());
        int count = 0;
        // Both selections are sorted by visitor and then time. So `earliest` only moves forward, and stops at the
        // visitor's earliest event in `before`, which is the only one that needs comparing.
        for (int i = 0, earliest = 0; i < step.size(); i++) {
            while (earliest < before.size() && beforeVisitors[earliest] < stepVisitors[i]) {
                earliest++;
            }
            int row = step.positions()[i];
            if (earliest < before.size()
                    && beforeVisitors[earliest] == stepVisitors[i]
                    && times.get(before.positions()[earliest]) < times.get(row)) {
                kept[count++] = row;
            }
        }
        return new SelectedRows(kept, count);
    }
}
