package io.tidemark.storage.catalog;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Describes the stored rollups of a day or a month.
 *
 * @param stamp the revision of the site that they were built from. They are correct for every hour that has not changed
 *     since.
 * @param grains the grains that exist
 * @param leftOut the dimensions of the schema that were not rolled up, because they had too many values for the
 *     worker's memory
 * @param pruned for each grain that has been pruned, the dimensions whose rollups were not worth storing. They can be
 *     built again, and are before the raw events expire.
 */
public record RollupState(
        long stamp, Set<Grain> grains, RollupSchema schema, Set<String> leftOut, Map<Grain, Set<String>> pruned) {
    public static final RollupState NONE = none(0);

    /** With no grain pruned. */
    public RollupState(long stamp, Set<Grain> grains, RollupSchema schema, Set<String> leftOut) {
        this(stamp, grains, schema, leftOut, Map.of());
    }

    /** No rollups. The stamp makes a worker discard rollups that it is building from an earlier state. */
    public static RollupState none(long stamp) {
        return new RollupState(stamp, Set.of(), RollupSchema.BUILT_IN, Set.of());
    }

    public Set<String> prunedAt(Grain grain) {
        return pruned.getOrDefault(grain, Set.of());
    }

    /** The state after a grain's rollups have been deleted. */
    public RollupState without(Grain grain) {
        Set<Grain> remaining = grains.stream().filter(each -> each != grain).collect(toUnmodifiableSet());
        Map<Grain, Set<String>> stillPruned = new HashMap<>(pruned);
        stillPruned.remove(grain);
        return new RollupState(stamp, remaining, schema, leftOut, Map.copyOf(stillPruned));
    }
}
