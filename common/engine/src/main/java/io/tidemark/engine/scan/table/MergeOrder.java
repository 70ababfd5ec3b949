package io.tidemark.engine.scan.table;

import io.tidemark.memory.MemoryAccount;
import io.tidemark.storage.segment.EventOrder;
import io.tidemark.storage.segment.VisitorIndex;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.IntBuffer;
import java.util.List;

/**
 * Where each row of a {@link MergedTable} comes from. The picked events are numbered source after source, and event
 * {@code e} moves from row {@code sourceRows[e]} of its source to row {@code mergedRows[e]} of the merged table.
 *
 * @param startsBySource the first event of each source. One more element holds the number of events.
 * @param times the merged table's times, which the sort has produced anyway
 * @param visitors the merged table's visitors, likewise
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record MergeOrder(int[] startsBySource, int[] sourceRows, int[] mergedRows, int[] times, VisitorIndex visitors) {
    /** Covers the lists and arrays that exist together while sorting. */
    private static final long SORTING_BYTES_PER_EVENT = 80;

    /** Sorts the picked visitors' events into {@link EventOrder}, and leaves the result's size reserved. */
    static MergeOrder of(List<SegmentTable> sources, VisitorPicker picker, MemoryAccount account) {
        int[] startsBySource = new int[sources.size() + 1];
        TieBreaker.Events events = collectEvents(sources, picker, account, startsBySource);
        int[] eventsByRow = EventOrder.sort(events.visitors(), events.times(), new TieBreaker(sources, events));

        int count = eventsByRow.length;
        int[] mergedRows = new int[count];
        int[] times = new int[count];
        for (int row = 0; row < count; row++) {
            mergedRows[eventsByRow[row]] = row;
            times[row] = (int) events.times()[eventsByRow[row]];
        }
        VisitorIndex visitors = VisitorIndex.ofSorted(row -> events.visitors()[eventsByRow[row]], count);
        MergeOrder order = new MergeOrder(startsBySource, events.rows(), mergedRows, times, visitors);
        account.reserve(order.memoryBytes() - SORTING_BYTES_PER_EVENT * count);
        return order;
    }

    /** Lists the picked events, reserves the memory to sort them, and fills in {@code startsBySource}. */
    private static TieBreaker.Events collectEvents(
            List<SegmentTable> sources, VisitorPicker picker, MemoryAccount account, int[] startsBySource) {
        IntArrayList sourcesByEvent = new IntArrayList();
        IntArrayList rows = new IntArrayList();
        LongArrayList hashes = new LongArrayList();
        LongArrayList times = new LongArrayList();
        for (int source = 0; source < sources.size(); source++) {
            VisitorIndex visitors = sources.get(source).visitors();
            IntBuffer sourceTimes = sources.get(source).times();
            IntArrayList picked = picker.pick(source, visitors);
            // A slice is usually about one segment's size. But it cannot divide a visitor, who may have any number of
            // events, so the real number is counted and reserved.
            long eventCount = picked.intStream()
                    .mapToLong(visitor -> visitors.end(visitor) - visitors.start(visitor))
                    .sum();
            account.reserve(SORTING_BYTES_PER_EVENT * eventCount);
            for (int i = 0; i < picked.size(); i++) {
                int visitor = picked.getInt(i);
                for (int row = visitors.start(visitor); row < visitors.end(visitor); row++) {
                    sourcesByEvent.add(source);
                    rows.add(row);
                    hashes.add(visitors.hash(visitor));
                    times.add(sourceTimes.get(row));
                }
            }
            startsBySource[source + 1] = rows.size();
        }
        return new TieBreaker.Events(
                sourcesByEvent.toIntArray(), rows.toIntArray(), hashes.toLongArray(), times.toLongArray());
    }

    long memoryBytes() {
        long ints = (long) startsBySource.length + sourceRows.length + mergedRows.length + times.length;
        return Integer.BYTES * ints + visitors.memoryBytes();
    }
}
