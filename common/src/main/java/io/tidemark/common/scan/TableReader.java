package io.tidemark.common.scan;

import io.tidemark.common.column.PackedTexts;
import io.tidemark.common.event.Event;
import io.tidemark.common.segment.Segment;
import io.tidemark.common.segment.Slice;
import io.tidemark.common.segment.StoredColumn;
import io.tidemark.common.segment.StoredSegment;
import io.tidemark.common.segment.Visitors;
import io.tidemark.common.store.SegmentStore;
import io.tidemark.common.time.TimeRange;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens tables for one thread, from memory where it can. A column that it must fetch is fetched for the next tables too. */
public final class TableReader {
    private static final int READ_AHEAD_SEGMENTS = 64;
    private static final long READ_AHEAD_BYTES = 4 << 20;
    private static final int COPIES_IN_TRANSIT = 4;
    private static final long SMALL_BYTES = 400_000;

    private final SegmentStore store;
    private final Vocabulary vocabulary;
    private final Memory.Shelf shelf;
    private final List<TableSpec> itinerary;
    private final Runnable chargeVocabulary;
    private final LongConsumer reserve;
    private final Map<String, Map<Long, Optional<StoredColumn>>> fetched = new HashMap<>();
    private final Map<TableSpec, Opened> open = new HashMap<>();
    private int position;

    private record Opened(Table table, Memo memo, long memoryBefore) {
        boolean hasGrown() {
            return memo.memory() != memoryBefore;
        }
    }

    /** {@code itinerary} is the tables that {@link #next} visits. */
    public TableReader(
            SegmentStore store,
            Vocabulary vocabulary,
            Memory.Shelf shelf,
            List<TableSpec> itinerary,
            Runnable chargeVocabulary,
            LongConsumer reserve) {
        this.store = store;
        this.vocabulary = vocabulary;
        this.shelf = shelf;
        this.itinerary = itinerary;
        this.chargeVocabulary = chargeVocabulary;
        this.reserve = reserve;
    }

    public void next(Consumer<Table> scan) {
        try {
            scan.accept(open(itinerary.get(position)));
        } finally {
            open.forEach((spec, opened) -> {
                if (opened.hasGrown()) {
                    shelf.put(spec, opened.memo);
                }
            });
            open.clear();
            position++;
        }
    }

    private Table open(TableSpec spec) {
        Opened opened = open.get(spec);
        if (opened == null) {
            Memo memo = shelf.findOrAdd(spec);
            long before = memo.memory();
            opened = new Opened(create(spec, memo), memo, before);
            open.put(spec, opened);
        }
        return opened.table;
    }

    private Table create(TableSpec spec, Memo memo) {
        TimeRange day = spec.day();
        if (spec instanceof TableSpec.Whole whole) {
            return new SegmentTable(whole.segment(), day, memo, this);
        }
        List<Table> parents = new ArrayList<>();
        Supplier<List<Table>> openParents = () -> {
            if (parents.isEmpty()) {
                TableSpec.asStored(day, spec.segments()).forEach(parent -> parents.add(open(parent)));
            }
            return parents;
        };
        MergedTable.Choice choice = spec instanceof TableSpec.Sliced sliced
                ? (parent, visitors, picked) -> pickSlice(sliced.slice(), visitors, picked)
                : (parent, visitors, picked) -> pickTouched((TableSpec.Touched) spec, parent, visitors, picked);
        return new MergedTable(day, memo, vocabulary, openParents, choice, reserve);
    }

    private static void pickSlice(Slice slice, Visitors visitors, IntArrayList picked) {
        for (int visitor = visitors.firstFrom(slice.lowest()), end = visitors.firstAfter(slice.highest());
                visitor < end;
                visitor++) {
            picked.add(visitor);
        }
    }

    private void pickTouched(TableSpec.Touched spec, int parent, Visitors visitors, IntArrayList picked) {
        Segment segment = spec.segments().get(parent);
        Visitors touched = open(new TableSpec.Whole(spec.day(), spec.newer())).visitors();
        long lowest =
                Math.max(spec.slice().lowest(), segment.equals(spec.newer()) ? Event.NONE : segment.firstVisitor());
        long highest = Math.min(spec.slice().highest(), segment.lastVisitor());
        for (int i = touched.firstFrom(lowest), end = touched.firstAfter(highest); i < end; i++) {
            int visitor = visitors.firstFrom(touched.hash(i));
            if (visitor < visitors.count() && visitors.hash(visitor) == touched.hash(i)) {
                picked.add(visitor);
            }
        }
    }

    /** The ids of a column's texts. They are charged at once, since one table can span any number of segments. */
    int[] learn(String field, StoredColumn column) {
        int[] ids = new PackedTexts(column.dictionary()).addAllTo(vocabulary.of(field));
        chargeVocabulary.run();
        return ids;
    }

    Vocabulary vocabulary() {
        return vocabulary;
    }

    /** Null if no event of the segment has the field. */
    @Nullable
    StoredColumn column(Segment segment, Memo memo, String field) {
        Map<Long, Optional<StoredColumn>> ahead = fetched.getOrDefault(field, Map.of());
        memo.columnsRead().add(field);
        if (!ahead.containsKey(segment.id())) {
            boolean isWhole = segment.isFresh() || memo.get(StoredSegment.class) != null;
            List<Long> ids = isWhole ? List.of() : alsoLacking(segment, field);
            // A small segment on its own costs one statement, not one for each field.
            if (isWhole || (ids.size() == 1 && segment.bytes() <= SMALL_BYTES)) {
                return whole(segment, memo).columns().get(field);
            }
            fetched.remove(field);
            ahead = fetch(segment, ids, field);
            fetched.put(field, ahead);
        }
        return ahead.getOrDefault(segment.id(), Optional.empty()).orElse(null);
    }

    /** A large segment may owe its size to this one column, which must not arrive before there is room for it. */
    private Map<Long, Optional<StoredColumn>> fetch(Segment first, List<Long> ids, String field) {
        long bytes = first.bytes() > READ_AHEAD_BYTES ? COPIES_IN_TRANSIT * store.columnBytes(first, field) : 0;
        reserve.accept(bytes);
        Map<Long, Optional<StoredColumn>> columns = store.readColumn(ids, field);
        reserve.accept(-bytes);
        return columns;
    }

    StoredSegment whole(Segment segment, Memo memo) {
        return memo.keep(StoredSegment.class, () -> store.read(segment), StoredSegment::memory);
    }

    private List<Long> alsoLacking(Segment needed, String field) {
        List<Long> ids = new ArrayList<>(List.of(needed.id()));
        long bytes = needed.bytes();
        for (TableSpec table :
                itinerary.subList(position, Math.min(itinerary.size(), position + READ_AHEAD_SEGMENTS))) {
            for (Segment segment : table.segments()) {
                if (ids.size() >= READ_AHEAD_SEGMENTS || bytes + segment.bytes() > READ_AHEAD_BYTES) {
                    return ids;
                }
                if (!segment.isFresh() && !ids.contains(segment.id()) && lacks(table.day(), segment, field)) {
                    ids.add(segment.id());
                    bytes += segment.bytes();
                }
            }
        }
        return ids;
    }

    private boolean lacks(TimeRange day, Segment segment, String field) {
        Memo memo = shelf.find(new TableSpec.Whole(day, segment));
        return memo == null || (!memo.columnsRead().contains(field) && memo.get(StoredSegment.class) == null);
    }
}
