package io.tidemark.rollup.maintenance;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.execution.TypedSnapshot;
import io.tidemark.memory.MemoryScope;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.site.Site;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.column.Indexes;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.FreshStore;
import io.tidemark.storage.postgres.data.SegmentStore;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import io.tidemark.storage.segment.Run;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentEncoder;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.SegmentWriter;
import io.tidemark.storage.segment.VisitorIndex;
import io.tidemark.storage.segment.VisitorSlice;
import java.time.Clock;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites fresh rows and segments as one run. It works on one slice of the visitors at a time, to bound memory, and
 * locks the site only for the final swap of old segments for new.
 */
public final class Compactor {
    /** The memory for an event's cells, in the batch and in the columns that are being built. */
    private static final long EVENT_OVERHEAD_BYTES = 250;

    /** A text is in the batch, in the new segment, and in the message to PostgreSQL. */
    private static final long COPIES_OF_TEXT = 3;

    /**
     * If slices of a full segment do not fit in memory, slices of this share are tried. Small segments are still better
     * than many runs.
     */
    private static final double SMALL_SLICE_FULLNESS = 0.25;

    private final Database database;
    private final Clock clock;

    public Compactor(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /**
     * Compacts the inputs, or as many of their newest runs as fit in memory.
     *
     * @return false if nothing could be compacted
     * @throws SupersededException if one of the inputs has been deleted
     */
    public boolean compact(SiteSnapshot snapshot, StoredDay day, List<SegmentMetadata> inputs) {
        for (List<SegmentMetadata> chosen = inputs; !chosen.isEmpty(); chosen = newerHalf(chosen)) {
            if (tryToCompact(snapshot, day, chosen, 1) || tryToCompact(snapshot, day, chosen, SMALL_SLICE_FULLNESS)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Turns a day's fresh rows into small segments, in bounded memory however many there are. Compaction and queries
     * read fresh rows whole, so this is the only way out once they have outgrown the heap.
     */
    public void compactFreshRowsInPages(TypedSnapshot<PostgresSnapshot> snapshot, StoredDay day) {
        // One page that is being read, and its segment that is being written.
        snapshot.memory().reserve(2 * FreshStore.PAGE_BYTES);
        snapshot.stored().segments().fresh().forEachPage(day.date(), page -> compactPage(snapshot.site(), day, page));
    }

    private void compactPage(Site site, StoredDay day, FreshStore.Page page) {
        database.useTransaction(transaction -> {
            SiteChange change = SiteChange.begin(transaction, site, clock);
            StoredDay current = change.day(day.date());
            SupersededException.unless(change.tables().freshRows().delete(day.date(), page.keys()));
            int[] events = Indexes.identity(page.keys().size());
            // Two pages may have the same visitor, so each must be a run of its own.
            Run run = Run.ofSegments(change.revision());
            change.tables().segments().write(new SegmentWriter(page.events()).write(events, day.date(), run));
            change.save(List.of(current.withoutFreshRows(events.length)));
        });
    }

    /** Returns false if memory ran out. */
    private boolean tryToCompact(
            SiteSnapshot snapshot, StoredDay day, List<SegmentMetadata> inputs, double sliceFullness) {
        try (MemoryScope memory = new MemoryScope(snapshot.memory())) {
            rewrite(snapshot, day, inputs, sliceFullness, memory);
            return true;
        } catch (ApiException error) {
            if (error.code() != ApiException.Code.QUERY_TOO_LARGE) {
                throw error;
            }
            return false;
        }
    }

    /**
     * The segments of the newer half of the runs. Empty if that is a single stored run, which there is no point in
     * rewriting.
     */
    private static List<SegmentMetadata> newerHalf(List<SegmentMetadata> segments) {
        Run[] runs =
                segments.stream().map(SegmentMetadata::run).distinct().sorted().toArray(Run[]::new);
        List<SegmentMetadata> newer = segments.stream()
                .filter(segment -> segment.run().compareTo(runs[runs.length / 2]) >= 0)
                .toList();
        boolean isWorthIt = runs.length > 2 || (runs.length == 2 && newer.get(0).isFresh());
        return isWorthIt ? newer : List.of();
    }

    private void rewrite(
            SiteSnapshot snapshot,
            StoredDay day,
            List<SegmentMetadata> inputs,
            double sliceFullness,
            MemoryScope memory) {
        Run run = inputs.stream().map(SegmentMetadata::run).min(Run::compareTo).orElseThrow();
        database.useTransaction(transaction -> {
            SegmentStore output = new SegmentStore(transaction, snapshot.site().id());
            Map<SegmentMetadata, SegmentData> loaded = new HashMap<>();
            for (VisitorSlice slice : VisitorSlice.cut(inputs, sliceFullness)) {
                // Release the memory of the previous slice, except for the segments that reach into this one.
                loaded.keySet().retainAll(slice.segments());
                memory.close();
                memory.reserve(loaded.values().stream()
                        .mapToLong(SegmentData::memoryBytes)
                        .sum());
                EventBatch batch = new EventBatch();
                for (SegmentMetadata segment : slice.segments()) {
                    SegmentData stored = loaded.computeIfAbsent(
                            segment, absent -> snapshot.stored().readSegment(absent, memory));
                    BitSet rows = rowsOf(slice, stored.visitors());
                    memory.reserve(rows.cardinality()
                            * (EVENT_OVERHEAD_BYTES + COPIES_OF_TEXT * stored.memoryBytes() / segment.events()));
                    stored.appendTo(batch, rows);
                }
                List<SegmentData> segments =
                        new SegmentWriter(batch).write(Indexes.identity(batch.size()), day.date(), run);
                // The segments of a day that has not ended are soon compacted again.
                if (clock.millis() >= day.span().to() && database.rollout().isComplete()) {
                    memory.reserve(segments.stream()
                            .mapToLong(SegmentEncoder::memoryBytes)
                            .sum());
                    segments = segments.stream().map(SegmentEncoder::encode).toList();
                }
                // Wait for the previous slice to be written, so that at most two are in memory.
                transaction.flush();
                output.write(segments);
            }
            SiteChange change = SiteChange.begin(transaction, snapshot.site(), clock);
            change.save(List.of(change.tables().segments().deleteFrom(change.day(day.date()), inputs)));
        });
    }

    private static BitSet rowsOf(VisitorSlice slice, VisitorIndex visitors) {
        BitSet rows = new BitSet();
        rows.set(slice.firstRow(visitors), slice.endRow(visitors));
        return rows;
    }
}
