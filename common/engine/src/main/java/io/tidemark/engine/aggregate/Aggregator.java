package io.tidemark.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.tidemark.engine.scan.selection.AggregationInput;
import io.tidemark.engine.scan.selection.EventSelection;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.selection.SelectedRows;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.event.Field;
import io.tidemark.model.measure.Count;
import io.tidemark.model.measure.Measure;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.IntColumn;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Sums up measures by time bucket and by the values of some group fields. It has a <em>cell</em> for each combination that
 * it has met, numbered from 0.
 *
 * <p>Scans {@linkplain #add add} events to it. Rollups, cached results and other threads' scans are {@linkplain #merge
 * merged} into it. In both cases it first finds the cell of everything in the batch, and then passes the batch to each
 * measure's {@link Accumulator}. Not thread-safe.
 */
public final class Aggregator {
    private static final int MINUTE_MILLIS = (int) SiteCalendar.MINUTE_MILLIS;

    /** The memory that one accumulator, or one level of the cell index, takes before it has any cell. */
    private static final int EMPTY_COMPONENT_BYTES = 150;

    private final MemoryAccount account;
    private final Buckets buckets;
    private final String[] groupFields;
    private final CellIndex cellIndex;
    private final Map<Measure, Accumulator> accumulatorsByMeasure = new HashMap<>();
    private final Accumulator[] accumulators;

    /** All the accumulators again if events should be summed by visit first, and otherwise null. */
    private final VisitAccumulator @Nullable [] visitAccumulators;

    public Aggregator(Buckets buckets, List<String> groupFields, Set<Measure> measures, MemoryAccount account) {
        account.reserve(EMPTY_COMPONENT_BYTES * (1L + groupFields.size() + measures.size()));
        this.account = account;
        this.buckets = buckets;
        this.groupFields = groupFields.toArray(String[]::new);
        this.cellIndex = new CellIndex(buckets.count(), groupFields.size(), account);

        List<VisitAccumulator> takingVisits = new ArrayList<>();
        boolean needsVisits = groupFields.stream().anyMatch(Field::belongsToVisit);
        for (Measure measure : measures) {
            Accumulator accumulator = Accumulator.of(measure, account);
            accumulatorsByMeasure.put(measure, accumulator);
            if (accumulator instanceof VisitAccumulator visitAccumulator) {
                takingVisits.add(visitAccumulator);
            }
            needsVisits |= measure.needsVisits();
        }
        this.accumulators = accumulatorsByMeasure.values().toArray(Accumulator[]::new);
        // Summing by visit pays only if the visits have to be worked out anyway.
        this.visitAccumulators = needsVisits && takingVisits.size() == accumulators.length
                ? takingVisits.toArray(VisitAccumulator[]::new)
                : null;
    }

    /** Adds events, all of which lie within {@code range}. That range must lie within their table's day. */
    public void add(EventSelection events, TimeRange range, ScanBuffers scratch) {
        if (events.size() == 0) {
            return;
        }
        scratch.releaseAll();
        // A visit can cross from one bucket into the next, so summing by visit needs the range to be in one bucket.
        if (visitAccumulators != null && buckets.isWithinOne(range)) {
            AggregationInput input = events.byVisitIfConstant(groupFields);
            int[] cells = findCells(input, groupInBucketOf(range, input.size(), scratch), scratch);
            for (VisitAccumulator accumulator : visitAccumulators) {
                accumulator.addEntries(input, cells);
            }
        } else {
            int[] cells = findCells(events, groupByBucket(events, range, scratch), scratch);
            for (Accumulator accumulator : accumulators) {
                accumulator.add(events, cells, scratch);
            }
        }
    }

    private int[] groupInBucketOf(TimeRange range, int count, ScanBuffers scratch) {
        return cellIndex.groupInOneBucket(buckets.indexOf(range.from()), count, scratch);
    }

    private int[] groupByBucket(EventSelection events, TimeRange range, ScanBuffers scratch) {
        if (buckets.isWithinOne(range)) {
            return groupInBucketOf(range, events.size(), scratch);
        }
        // Buckets start on whole minutes, so a table of the day's minutes replaces a binary search for each event.
        int[] bucketsByMinute = buckets.indexesOfSteps(events.table().day().from(), MINUTE_MILLIS, range);
        IntBuffer times = events.table().times();
        int[] rows = events.positions();
        int[] bucketsByEvent = scratch.take(events.size());
        for (int i = 0, size = events.size(); i < size; i++) {
            bucketsByEvent[i] = bucketsByMinute[times.get(rows[i]) / MINUTE_MILLIS];
        }
        return cellIndex.groupByBucket(bucketsByEvent, events.size(), scratch);
    }

    /** The cell of each entry, given its group by bucket. New cells are created. */
    private int[] findCells(AggregationInput input, int[] groupsByBucket, ScanBuffers scratch) {
        int[] groups = groupsByBucket;
        for (int field = 0; field < groupFields.length; field++) {
            int[] ids = scratch.take(input.size());
            int idLimit = input.gatherIds(groupFields[field], ids);
            groups = cellIndex.groupByField(field, groups, ids, idLimit, input.size());
        }
        growAccumulators();
        return groups;
    }

    /** Merges all the cells of a partial result. */
    public void merge(AggregateCells partial, int[] bucketsBySlot, ScanBuffers scratch) {
        merge(partial, SelectedRows.all(partial.count(), scratch), bucketsBySlot, scratch);
    }

    /**
     * Merges some cells of a partial result. If it has more group fields than this aggregator, the extra ones are ignored.
     *
     * @param bucketsBySlot the bucket for each of the partial result's time slots. Cells are left out if their slot has
     *     {@link Buckets#NONE}, or lies past the end of this array.
     */
    public void merge(AggregateCells partial, SelectedRows selected, int[] bucketsBySlot, ScanBuffers scratch) {
        int[] targets = findTargets(partial, selected, bucketsBySlot, scratch);
        partial.measures()
                .forEach((measure, other) -> accumulator(measure).merge(other, targets, partial.count(), scratch));
    }

    /**
     * Takes away counts that have been merged, or that will be. A cell that this empties remains: see {@link #isOccupied}.
     */
    public void subtract(AggregateCells partial, int[] bucketsBySlot, ScanBuffers scratch) {
        int[] targets = findTargets(partial, SelectedRows.all(partial.count(), scratch), bucketsBySlot, scratch);
        partial.measures().forEach((measure, other) -> accumulator(measure).subtract(other, targets, partial.count()));
    }

    /** For each cell of a partial result, the cell here that it merges into, or {@link Accumulator#SKIP}. */
    private int[] findTargets(AggregateCells partial, SelectedRows selected, int[] bucketsBySlot, ScanBuffers scratch) {
        scratch.releaseAll();
        int[] kept = selected.rows();
        int keptCount = selected.count();
        int[] groups;
        boolean hasOnlySlotZero = partial.slots().limit() == 1;
        if (hasOnlySlotZero && bucketsBySlot[0] >= 0 && keptCount > 0) {
            groups = cellIndex.groupInOneBucket(bucketsBySlot[0], keptCount, scratch);
        } else {
            kept = scratch.take(keptCount);
            int[] keptBuckets = scratch.take(keptCount);
            keptCount = 0;
            for (int i = 0; i < selected.count(); i++) {
                int slot = partial.slots().get(selected.rows()[i]);
                kept[keptCount] = selected.rows()[i];
                keptBuckets[keptCount] = slot < bucketsBySlot.length ? bucketsBySlot[slot] : Buckets.NONE;
                keptCount += keptBuckets[keptCount] < 0 ? 0 : 1;
            }
            groups = cellIndex.groupByBucket(keptBuckets, keptCount, scratch);
        }
        for (int field = 0; field < groupFields.length; field++) {
            IntColumn idsByCell = partial.groups().get(field);
            int[] ids = scratch.take(keptCount);
            idsByCell.gatherAscending(kept, keptCount, ids);
            groups = cellIndex.groupByField(field, groups, ids, idsByCell.limit(), keptCount);
        }
        growAccumulators();
        if (keptCount == partial.count()) {
            return groups;
        }
        int[] targets = scratch.take(partial.count());
        Arrays.fill(targets, 0, partial.count(), Accumulator.SKIP);
        for (int i = 0; i < keptCount; i++) {
            targets[kept[i]] = groups[i];
        }
        return targets;
    }

    private void growAccumulators() {
        for (Accumulator accumulator : accumulators) {
            accumulator.ensureCapacity(size());
        }
    }

    /** The number of cells. */
    public int size() {
        return cellIndex.size();
    }

    /** The cell of a bucket and an id for each group field, or -1 if there is none. */
    public int find(int bucket, int[] ids) {
        return cellIndex.find(bucket, ids);
    }

    /** The id of a cell's value of the group field at this index. */
    public int id(int cell, int field) {
        return cellIndex.id(cell, field);
    }

    /** Tests whether a cell has events. Every cell does, unless {@link #subtract} has emptied it. */
    public IntPredicate isOccupied() {
        return accumulatorsByMeasure.get(Count.EVENTS) instanceof CountAccumulator events
                ? cell -> events.get(cell) > 0
                : cell -> true;
    }

    public Accumulator accumulator(Measure measure) {
        return requireNonNull(accumulatorsByMeasure.get(measure));
    }

    /** Returns the cells, each with its bucket as its time slot. The aggregator must not be used afterwards. */
    public AggregateCells finish() {
        List<IntColumn> keys = cellIndex.toColumns(account);
        accumulatorsByMeasure.values().forEach(Accumulator::finish);
        return new AggregateCells(size(), keys.get(0), keys.subList(1, keys.size()), accumulatorsByMeasure);
    }
}
