package io.tidemark.engine.scan.table;

import io.tidemark.engine.disk.EntryReader;
import io.tidemark.engine.disk.EntryWriter;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.segment.VisitorIndex;
import java.nio.IntBuffer;
import java.util.List;

/**
 * The visits of a table, numbered in row order. A visit is a visitor's events with no pause of more than 30 minutes
 * between them. Visits are worked out when a table is read and are never stored, so a late event has nothing to patch.
 *
 * <p>So that every row has a visit number, each event without a visitor is given one of its own. These placeholders come
 * first, and are not counted as visits.
 *
 * @param count the number of visits, placeholders included
 * @param anonymousCount the number of placeholders
 * @param visitsByRow each row's visit. The remaining columns are by visit.
 * @param firstRows the visit's first row. One more element holds the number of rows.
 * @param visitors the visitor's number in the table's {@link VisitorIndex}, which is 0 for a placeholder
 * @param durationsMillis the time from the first event to the last
 * @param entryRows the row that gives the entry page and the origin: the first pageview, or else the first event
 * @param exitRows the row that gives the exit page: the last pageview, or else the last event
 */
public record VisitIndex(
        int count,
        int anonymousCount,
        IntColumn visitsByRow,
        IntColumn firstRows,
        IntColumn visitors,
        IntColumn durationsMillis,
        IntColumn entryRows,
        IntColumn exitRows) {

    private static final long MAX_PAUSE_MILLIS = 30 * SiteCalendar.MINUTE_MILLIS;

    static VisitIndex of(VisitorIndex visitors, IntBuffer times, IntColumn pageviewFlags) {
        int rowCount = times.capacity();
        int[] visitsByRow = new int[rowCount];
        int[] firstRows = new int[rowCount + 1];
        int[] visitorsByVisit = new int[rowCount];
        int count = 0;
        for (int visitor = 0; visitor < visitors.count(); visitor++) {
            for (int row = visitors.start(visitor); row < visitors.end(visitor); row++) {
                if (visitor == 0
                        || row == visitors.start(visitor)
                        || times.get(row) - times.get(row - 1) > MAX_PAUSE_MILLIS) {
                    firstRows[count] = row;
                    visitorsByVisit[count++] = visitor;
                }
                visitsByRow[row] = count - 1;
            }
        }
        firstRows[count] = rowCount;

        int[] durationsMillis = new int[count];
        int[] entryRows = new int[count];
        int[] exitRows = new int[count];
        for (int visit = 0; visit < count; visit++) {
            int first = firstRows[visit];
            int last = firstRows[visit + 1] - 1;
            durationsMillis[visit] = times.get(last) - times.get(first);
            entryRows[visit] = nearestPageview(pageviewFlags, first, last, 1);
            exitRows[visit] = nearestPageview(pageviewFlags, last, first, -1);
        }
        return new VisitIndex(
                count,
                visitors.end(0),
                IntColumn.of(visitsByRow, rowCount),
                IntColumn.of(firstRows, count + 1),
                IntColumn.of(visitorsByVisit, count),
                IntColumn.of(durationsMillis, count),
                IntColumn.of(entryRows, count),
                IntColumn.of(exitRows, count));
    }

    /** The first pageview on the way from row {@code from} to row {@code to}, both included, or else {@code from}. */
    private static int nearestPageview(IntColumn pageviewFlags, int from, int to, int step) {
        for (int row = from; row != to + step; row += step) {
            if (pageviewFlags.get(row) != 0) {
                return row;
            }
        }
        return from;
    }

    void write(EntryWriter out) {
        out.putInt(count).putInt(anonymousCount);
        List.of(visitsByRow, firstRows, visitors, durationsMillis, entryRows, exitRows)
                .forEach(out::putColumn);
    }

    static VisitIndex read(EntryReader in) {
        return new VisitIndex(
                in.getInt(),
                in.getInt(),
                in.getColumn(),
                in.getColumn(),
                in.getColumn(),
                in.getColumn(),
                in.getColumn(),
                in.getColumn());
    }

    long memoryBytes() {
        return visitsByRow.memoryBytes()
                + firstRows.memoryBytes()
                + visitors.memoryBytes()
                + durationsMillis.memoryBytes()
                + entryRows.memoryBytes()
                + exitRows.memoryBytes();
    }
}
