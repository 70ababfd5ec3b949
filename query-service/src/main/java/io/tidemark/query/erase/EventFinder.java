package io.tidemark.query.erase;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.execution.TypedSnapshot;
import io.tidemark.model.filter.Filter;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.FreshStore;
import io.tidemark.storage.postgres.data.SegmentStore;
import io.tidemark.storage.postgres.data.StreamedSegment;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.StreamedColumn;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the events of one day that an erasure selects, a segment or a page of fresh rows at a time. It reads storage
 * directly, because the engine would add every value that it meets to the site dictionary, and that may not fit in
 * memory.
 */
final class EventFinder {
    private final SiteSnapshot snapshot;
    private final SegmentStore segmentStore;
    private final StoredDay day;
    private final Erasure erasure;

    /**
     * The selected events of one segment or one page of fresh rows.
     *
     * @param freshRows how many of the events are fresh rows
     * @param hours the hours of the day in which they happened
     * @param removal removes them, or throws {@link SupersededException} if a worker has moved them
     */
    record Found(int events, int freshRows, BitSet hours, Consumer<SiteChange> removal) {}

    EventFinder(TypedSnapshot<PostgresSnapshot> snapshot, StoredDay day, Erasure erasure) {
        this.snapshot = snapshot;
        this.segmentStore = snapshot.stored().segments();
        this.day = day;
        this.erasure = erasure;
    }

    /** Goes from the newest segment to the oldest, because a worker is most likely to compact the newest meanwhile. */
    void forEach(Consumer<Found> action) {
        for (int i = day.segments().size() - 1; i >= 0; i--) {
            SegmentMetadata segment = day.segments().get(i);
            if (!segment.span().overlaps(erasure.range())) {
                continue;
            }
            StreamedSegment stored = segmentStore.stream(segment);
            long reservedBytes = segment.isFresh() ? FreshStore.PAGE_BYTES : stored.memoryBytes();
            snapshot.budget().reserve(reservedBytes);
            if (segment.isFresh()) {
                segmentStore.fresh().forEachPage(day.date(), page -> find(page).ifPresent(action));
            } else {
                find(segment, stored).ifPresent(action);
            }
            snapshot.budget().reserve(-reservedBytes);
        }
    }

    private Optional<Found> find(FreshStore.Page page) {
        EventBatch events = page.events();
        BitSet rows = erasure.select(
                rowsInRange(events.size(), events::time),
                (field, test) -> rowsWhere(events.size(), row -> test.test(events.text(row, field))),
                snapshot.patterns());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        List<FreshStore.Key> keys = rows.stream().mapToObj(page.keys()::get).toList();
        return Optional.of(new Found(
                keys.size(),
                keys.size(),
                hoursOf(rows, events::time),
                change -> SupersededException.unless(change.tables().freshRows().delete(day.date(), keys))));
    }

    private Optional<Found> find(SegmentMetadata segment, StreamedSegment stored) {
        BitSet rows = erasure.select(
                allRows(segment),
                (field, test) -> stored.column(field)
                        .map(column -> matching(column, test))
                        .orElseGet(() -> test.test(Filter.MISSING) ? allRows(segment) : new BitSet()),
                snapshot.patterns());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        IntToLongFunction times = stored.timesAndVisitors().times();
        rows.and(rowsInRange(segment.events(), times));
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(
                        rows.cardinality(), 0, hoursOf(rows, times), change -> remove(change, segment, rows)));
    }

    private static BitSet matching(StreamedColumn column, Predicate<String> test) {
        BitSet codes = column.texts().matching(test);
        codes.set(Dictionary.MISSING, test.test(Filter.MISSING));
        return column.rowsWith(codes);
    }

    /** Segments are immutable, so the remaining rows are copied to a new one. */
    private static void remove(SiteChange change, SegmentMetadata segment, BitSet rows) {
        BitSet kept = allRows(segment);
        kept.andNot(rows);
        if (!kept.isEmpty()) {
            change.tables().segments().stream(segment).copyToNewSegment(kept);
        }
        SupersededException.unless(change.tables().segments().delete(List.of(segment)));
    }

    private BitSet rowsInRange(int events, IntToLongFunction times) {
        return rowsWhere(events, row -> erasure.range().contains(times.applyAsLong(row)));
    }

    private BitSet hoursOf(BitSet rows, IntToLongFunction times) {
        BitSet hours = new BitSet();
        rows.stream().forEach(row -> hours.set(day.hourOf(times.applyAsLong(row))));
        return hours;
    }

    private static BitSet allRows(SegmentMetadata segment) {
        return rowsWhere(segment.events(), row -> true);
    }

    private static BitSet rowsWhere(int events, IntPredicate test) {
        return IntStream.range(0, events).filter(test).collect(BitSet::new, BitSet::set, BitSet::or);
    }
}
