package io.tidemark.engine.scan.table;

import io.tidemark.engine.disk.EntryReader;
import io.tidemark.engine.disk.EntryWriter;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.column.IntColumn;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * The rows of each hour of a table's day. Rows are sorted by visitor, so an hour's rows are scattered, and without this
 * index scanning one hour would read the times of the whole day.
 */
public final class HourIndex {
    private static final int HOUR_MILLIS = (int) SiteCalendar.HOUR_MILLIS;

    /** All row numbers, sorted by hour, and ascending within each hour. */
    private final IntColumn sortedRows;

    /** Where each hour starts in {@link #sortedRows}. One more element holds where the last hour ends. */
    private final IntColumn startsByHour;

    private final int hourCount;

    private HourIndex(IntColumn sortedRows, IntColumn startsByHour, int hourCount) {
        this.sortedRows = sortedRows;
        this.startsByHour = startsByHour;
        this.hourCount = hourCount;
    }

    /** A counting sort: counts each hour's rows, sums the counts into starts, and then puts each row in its place. */
    static HourIndex of(IntBuffer times) {
        int[] hoursByRow = new int[times.capacity()];
        Arrays.setAll(hoursByRow, row -> times.get(row) / HOUR_MILLIS);
        int hourCount = Arrays.stream(hoursByRow).max().orElse(0) + 1;
        int[] startsByHour = new int[hourCount + 1];
        for (int hour : hoursByRow) {
            startsByHour[hour + 1]++;
        }
        for (int hour = 1; hour < startsByHour.length; hour++) {
            startsByHour[hour] += startsByHour[hour - 1];
        }
        int[] nextByHour = startsByHour.clone();
        int[] sorted = new int[hoursByRow.length];
        for (int row = 0; row < hoursByRow.length; row++) {
            sorted[nextByHour[hoursByRow[row]]++] = row;
        }
        return new HourIndex(
                IntColumn.of(sorted, sorted.length), IntColumn.of(startsByHour, startsByHour.length), hourCount);
    }

    /** Puts the rows of an hour, counted from the day's start, into {@code out}, and returns how many there are. */
    public int rowsOf(int hour, int[] out) {
        if (hour >= hourCount) {
            return 0;
        }
        int start = startsByHour.get(hour);
        int count = startsByHour.get(hour + 1) - start;
        for (int i = 0; i < count; i++) {
            out[i] = start + i;
        }
        sortedRows.gather(out, count, out);
        return count;
    }

    void write(EntryWriter out) {
        out.putColumn(sortedRows).putColumn(startsByHour).putInt(hourCount);
    }

    static HourIndex read(EntryReader in) {
        return new HourIndex(in.getColumn(), in.getColumn(), in.getInt());
    }

    long memoryBytes() {
        return sortedRows.memoryBytes() + startsByHour.memoryBytes();
    }
}
