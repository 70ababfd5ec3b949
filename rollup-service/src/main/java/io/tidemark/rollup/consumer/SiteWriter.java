package io.tidemark.rollup.consumer;

import static io.tidemark.storage.postgres.SqlSession.await;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.tidemark.memory.BudgetedCache;
import io.tidemark.memory.CacheKind;
import io.tidemark.memory.Lease;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.event.Event;
import io.tidemark.model.site.Site;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.rollup.ids.BloomFilters;
import io.tidemark.rollup.ids.SeenIds;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.catalog.HashKeys;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.maintenance.CompactionPolicy;
import io.tidemark.storage.maintenance.MaintenancePlan;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.catalog.SiteLock;
import io.tidemark.storage.postgres.data.FreshStore;
import io.tidemark.storage.segment.Run;
import io.tidemark.storage.segment.SegmentWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Stores events exactly once. In one transaction, under the locks of one or more sites, it skips the records and event
 * ids that each site has already seen, stores the remaining events together with the records' offsets, and marks their
 * hours as changed.
 */
public final class SiteWriter {
    /** From this many events of one day, or this much text, a segment is cheaper than fresh rows. */
    private static final int MIN_SEGMENT_EVENTS = 200;

    private static final int MIN_SEGMENT_TEXT_BYTES = 100_000;

    /** The memory that one field of a fresh row takes when it is read, besides its text. */
    private static final int CELL_OVERHEAD_BYTES = 64;

    private final MemoryBudget budget;
    private final Database database;
    private final Clock clock;
    private final BudgetedCache<Long, SeenIds> seenIds;
    private final BloomFilters filters;

    /** How many events were stored, and how many were skipped because their ids had been seen before. */
    public record Outcome(int stored, int repeated) {
        static final Outcome NOTHING = new Outcome(0, 0);

        Outcome plus(Outcome other) {
            return new Outcome(stored + other.stored, repeated + other.repeated);
        }
    }

    /**
     * @param maxIdBytes the most memory to spend on event ids: a quarter on the newest ids, and the rest on Bloom filters
     *     of the others
     */
    public SiteWriter(Database database, Clock clock, MemoryBudget budget, long maxIdBytes) {
        this.filters = new BloomFilters(budget, maxIdBytes / 4 * 3);
        this.budget = budget;
        this.database = database;
        this.clock = clock;
        this.seenIds = new BudgetedCache<>(budget, CacheKind.EVENT_IDS, maxIdBytes / 4, SeenIds::memoryBytes);
    }

    /** Stores the records of some sites. A site's records from one partition must be in order and without gaps. */
    public Outcome store(Map<Site, List<ConsumedRecord>> bySite) {
        return store(database, bySite);
    }

    /** The same, through a {@linkplain Database#pinned pinned view} of the database. */
    Outcome store(Database view, Map<Site, List<ConsumedRecord>> bySite) {
        // The ids leave the cache until the commit, because they are ahead of the database meanwhile. If the
        // transaction fails, they are dropped and read again.
        Map<Long, SeenIds> ids = new HashMap<>();
        bySite.keySet()
                .forEach(site -> ids.put(site.id(), requireNonNullElseGet(seenIds.remove(site.id()), SeenIds::new)));
        Outcome outcome;
        try (Lease lease = budget.leaseForStoring()) {
            lease.adopt(ids.values().stream().mapToLong(SeenIds::memoryBytes).sum());
            outcome = view.inTransaction(transaction -> {
                List<Supplier<Outcome>> pending = SiteLock.acquireAll(transaction, bySite.keySet()).stream()
                        .map(lock -> new SiteChange(lock, clock))
                        .map(change -> begin(
                                change,
                                requireNonNull(ids.get(change.site().id())),
                                requireNonNull(bySite.get(change.site()))))
                        .toList();
                return pending.stream().map(Supplier::get).reduce(Outcome.NOTHING, Outcome::plus);
            });
        }
        ids.forEach(seenIds::put);
        return outcome;
    }

    /**
     * Sends the query for the site's days, and returns the rest of the work. Beginning all sites before finishing any
     * lets their queries share one round trip.
     */
    private Supplier<Outcome> begin(SiteChange change, SeenIds seen, List<ConsumedRecord> records) {
        List<EventBatch> unstored = new ArrayList<>();
        for (ConsumedRecord record : records) {
            if (change.offsets().advance(record.source(), record.offset(), record.time())) {
                unstored.add(record.events());
            }
        }
        EventBatch batch = EventBatch.concat(unstored);
        if (batch.size() == 0) {
            return () -> Outcome.NOTHING;
        }
        long[] ids = IntStream.range(0, batch.size()).mapToLong(batch::id).toArray();
        BitSet repeats =
                Arrays.stream(ids).anyMatch(id -> id != Event.NONE) ? seen.repeats(ids, change, filters) : new BitSet();
        int stored = batch.size() - repeats.cardinality();
        if (change.schedule().addArrivals(stored) >= CompactionPolicy.FRESH_ROWS_THRESHOLD) {
            change.schedule().dueBy(clock.millis());
        }
        Map<LocalDate, IntArrayList> eventsByDay = groupByDay(batch, repeats, change.calendar());
        CompletableFuture<Collection<StoredDay>> days = change.days(eventsByDay.keySet());
        return () -> {
            change.save(write(change, batch, eventsByDay, await(days)));
            return new Outcome(stored, repeats.cardinality());
        };
    }

    private static Map<LocalDate, IntArrayList> groupByDay(EventBatch batch, BitSet skipped, SiteCalendar calendar) {
        Map<LocalDate, IntArrayList> days = new HashMap<>();
        TimeRange span = new TimeRange(0, 0);
        IntArrayList events = new IntArrayList();
        for (int event = skipped.nextClearBit(0); event < batch.size(); event = skipped.nextClearBit(event + 1)) {
            long time = batch.time(event);
            // Neighbouring events are usually of the same day, which saves the look-up in the calendar.
            if (time < span.from() || time >= span.to()) {
                LocalDate date = calendar.dayOf(time);
                span = calendar.span(date);
                events = days.computeIfAbsent(date, first -> new IntArrayList());
            }
            events.add(event);
        }
        return days;
    }

    /**
     * Whether to store these events as a segment: they are many, or large together, or too large for fresh rows on
     * average.
     */
    private static boolean isWorthSegment(EventBatch batch, int[] events) {
        if (events.length >= MIN_SEGMENT_EVENTS) {
            return true;
        }
        long textBytes = batch.textBytes(events);
        long cells = Arrays.stream(events)
                .mapToLong(event -> batch.endCell(event) - batch.firstCell(event))
                .sum();
        return textBytes >= MIN_SEGMENT_TEXT_BYTES
                || (textBytes + cells * CELL_OVERHEAD_BYTES) / events.length > FreshStore.MAX_ROW_BYTES;
    }

    private List<StoredDay> write(
            SiteChange change, EventBatch batch, Map<LocalDate, IntArrayList> eventsByDay, Collection<StoredDay> days) {
        SegmentWriter writer = new SegmentWriter(batch);
        Map<LocalDate, int[]> freshRowsByDay = new HashMap<>();
        List<StoredDay> changed = new ArrayList<>();
        for (StoredDay day : days) {
            int[] events = requireNonNull(eventsByDay.get(day.date())).toIntArray();
            BitSet hours = new BitSet();
            for (int event : events) {
                hours.set(day.hourOf(batch.time(event)));
                if (day.sealed()) {
                    // The events that it might share a visit with have expired, so it can count as an event but not
                    // towards visits or visitors.
                    batch.forgetVisitor(event);
                }
            }
            boolean isSegment = isWorthSegment(batch, events);
            if (isSegment) {
                change.tables().segments().write(writer.write(events, day.date(), Run.ofSegments(change.revision())));
            } else {
                freshRowsByDay.put(day.date(), events);
            }
            HashKeys keys = day.sealed() ? day.hashKeys() : day.hashKeys().plus(HashKeys.of(batch, events));
            changed.add(day.changed(change.revision(), hours, events.length, isSegment ? 0 : events.length)
                    .withHashKeys(keys));
            change.schedule().markStale(day, hours.nextSetBit(0));
            change.schedule()
                    .dueBy(Math.max(
                            clock.millis() + MaintenancePlan.QUIET_PERIOD_MILLIS,
                            day.hourSpan(hours.nextSetBit(0)).to()));
        }
        change.tables().freshRows().write(batch, freshRowsByDay, change.revision());
        return changed;
    }
}
