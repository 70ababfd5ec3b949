package io.tidemark.engine.scan.table;

import io.tidemark.model.event.Event;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.Indexes;
import io.tidemark.storage.segment.EventOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Orders events that have the same visitor and the same millisecond, while segments are merged.
 *
 * <p>Events of one segment are in order already. Ties between segments are rare, so only the tied events' texts are
 * copied, into a dictionary that can compare them.
 */
final class TieBreaker implements EventOrder.FieldComparator {
    private final List<SegmentTable> sources;
    private final Events events;
    private final Map<String, TiedValues> valuesByField = new HashMap<>();

    /** For each event to merge: the index of its source, its row there, its visitor's hash and its time. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Events(int[] sources, int[] rows, long[] visitors, long[] times) {}

    /** One field's values. Only tied events have an id. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record TiedValues(Dictionary texts, int[] idsByEvent) {}

    TieBreaker(List<SegmentTable> sources, Events events) {
        this.sources = sources;
        this.events = events;
    }

    @Override
    public int compare(String field, int left, int right) {
        if (events.sources[left] == events.sources[right]) {
            return Integer.compare(events.rows[left], events.rows[right]);
        }
        TiedValues values = valuesByField.computeIfAbsent(field, this::readValues);
        return values.texts.compare(values.idsByEvent[left], values.idsByEvent[right]);
    }

    private TiedValues readValues(String field) {
        TiedValues values = new TiedValues(new Dictionary(), new int[events.rows.length]);
        tiedEventsBySource().forEach((source, tied) -> {
            int[] rows = tied.intStream().map(event -> events.rows[event]).toArray();
            int[] ids = sources.get(source).copyTexts(field, rows, values.texts);
            for (int i = 0; i < ids.length; i++) {
                values.idsByEvent[tied.getInt(i)] = ids[i];
            }
        });
        return values;
    }

    /** The events that have a visitor and tie with an event of another source. */
    private Map<Integer, IntArrayList> tiedEventsBySource() {
        int[] order = Indexes.identity(events.rows.length);
        LongArrays.radixSortIndirect(order, events.visitors, events.times, /* stable= */ false);
        Map<Integer, IntArrayList> tied = new HashMap<>();
        for (int from = 0, to; from < order.length; from = to) {
            int first = order[from];
            boolean spansSources = false;
            for (to = from + 1; to < order.length && isTie(first, order[to]); to++) {
                spansSources |= events.sources[order[to]] != events.sources[first];
            }
            if (spansSources && events.visitors[first] != Event.NONE) {
                for (int i = from; i < to; i++) {
                    tied.computeIfAbsent(events.sources[order[i]], source -> new IntArrayList())
                            .add(order[i]);
                }
            }
        }
        return tied;
    }

    private boolean isTie(int left, int right) {
        return events.visitors[left] == events.visitors[right] && events.times[left] == events.times[right];
    }
}
