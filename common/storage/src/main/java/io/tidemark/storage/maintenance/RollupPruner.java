package io.tidemark.storage.maintenance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tidemark.model.event.Field;
import io.tidemark.model.event.ValueAbbreviator;
import io.tidemark.model.measure.Count;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.PackedTexts;
import io.tidemark.storage.rollup.RollupPart;
import io.tidemark.storage.rollup.StoredRollup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the rollups of a day that are not worth storing while it has its raw events. A rollup by city may have a cell
 * for every seventh event. It then takes as much disk as the cities themselves, and saves little scanning. {@link
 * StoragePolicy#prunedGrainsOf} says when a day is pruned.
 */
public final class RollupPruner {
    /** A rollup is kept if it spares a query this many events for each byte that it takes. */
    private static final int MIN_EVENTS_PER_BYTE = 20;

    /** Roughly what a row's header, key, names of vectors and index entry take. */
    private static final int ROW_OVERHEAD_BYTES = 250;

    /** SQL hashes slowly, so a rollup with sketches is pruned only if that saves at least this much. */
    private static final int MIN_BYTES_WITH_SKETCHES = 2_000;

    /** The size of a sketch that has registers. A smaller one is a list of hashes. */
    private static final int FULL_SKETCH_BYTES = 10_243;

    private static final Set<String> COUNT_VECTORS =
            Arrays.stream(Count.values()).map(Count::label).collect(toUnmodifiableSet());

    /** The view {@code events} has no channel, and does not show a duration as the text that was stored. */
    private static final Set<String> DIMENSIONS_UNKNOWN_TO_SQL =
            Set.of(Field.CHANNEL.label(), Field.DURATION_MS.label());

    private RollupPruner() {}

    /** The dimensions to prune at a grain, given all the rollups of a day that has this many events. */
    public static Set<String> choose(List<StoredRollup> rollups, Grain grain, long events) {
        return rollups.stream()
                .filter(rollup -> rollup.grain() == grain && !DIMENSIONS_UNKNOWN_TO_SQL.contains(rollup.dimension()))
                // Every chart by day reads the days' totals.
                .filter(rollup -> grain != Grain.DAY || !rollup.dimension().equals(RollupSchema.TOTALS))
                .collect(groupingBy(StoredRollup::dimension))
                .entrySet()
                .stream()
                .filter(dimension -> shouldPrune(dimension.getValue(), events))
                .map(Map.Entry::getKey)
                .collect(toUnmodifiableSet());
    }

    private static boolean shouldPrune(List<StoredRollup> rollups, long events) {
        List<RollupPart> parts =
                rollups.stream().flatMap(rollup -> rollup.parts().stream()).toList();
        long bytes = parts.stream()
                .mapToLong(part -> ROW_OVERHEAD_BYTES + part.bytes())
                .sum();
        boolean onlyCounts = parts.stream()
                .allMatch(part -> COUNT_VECTORS.containsAll(part.vectors().keySet()));
        return bytes * MIN_EVENTS_PER_BYTE > events
                && (onlyCounts || bytes >= MIN_BYTES_WITH_SKETCHES)
                && parts.stream().allMatch(RollupPruner::sqlCanWorkOut);
    }

    /**
     * The SQL views must go on showing a pruned rollup's rows, from raw events. They can count and list hashes. They do
     * not reproduce a sketch's registers, the rounding of a sum, or an abbreviated value.
     */
    private static boolean sqlCanWorkOut(RollupPart part) {
        return part.vectors().entrySet().stream().allMatch(vector -> sqlCanWorkOut(vector.getKey(), vector.getValue()))
                && !new PackedTexts(part.dictionary()).hasLongerThan(ValueAbbreviator.PREFIX_BYTES);
    }

    private static boolean sqlCanWorkOut(String name, byte[] vector) {
        if (name.startsWith("hll_lengths(")) {
            return Arrays.stream(BitPacking.unpackLongs(vector)).allMatch(length -> length < FULL_SKETCH_BYTES);
        }
        return name.startsWith("hll(") || COUNT_VECTORS.contains(name);
    }
}
