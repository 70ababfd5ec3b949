package io.tidemark.engine.answer;

import static java.util.Comparator.comparingLong;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.language.Query;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.column.Dictionary;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which queries need a {@link PartitionedRanking}. That is learnt from those that run out of memory. */
final class LargeGroupFields {
    /** A field is blamed for a lack of memory from this many values on, or if their texts take an eighth of it. */
    private static final int MANY_VALUES = 100_000;

    private static final int MEMORY_DIVISOR = 8;

    private LargeGroupFields() {}

    /** The group field to partition, if the query needs that. */
    static Optional<String> find(Query query, SiteSnapshot snapshot) {
        return query.groups().stream()
                .filter(field -> {
                    long threshold =
                            snapshot.largeFields().threshold(snapshot.site().id(), field);
                    return threshold != Long.MAX_VALUE && PartitionedRanking.eventsIn(query, snapshot) >= threshold;
                })
                .findFirst()
                .filter(field -> hasAllRawEvents(query, snapshot));
    }

    /** For a query of a request that ran out of memory. True if it will be partitioned from now on, and was not yet. */
    static boolean learn(Query query, SiteSnapshot snapshot) {
        if (find(query, snapshot).isPresent() || !hasAllRawEvents(query, snapshot)) {
            return false;
        }
        Optional<String> largest = query.groups().stream()
                .max(comparingLong(field -> snapshot.dictionary().of(field).memoryBytes()))
                .filter(field -> isLarge(snapshot.dictionary().of(field), snapshot));
        largest.ifPresent(field ->
                snapshot.largeFields().add(snapshot.site().id(), field, PartitionedRanking.eventsIn(query, snapshot)));
        return largest.isPresent();
    }

    private static boolean isLarge(Dictionary values, SiteSnapshot snapshot) {
        return values.size() >= MANY_VALUES
                || values.memoryBytes() > snapshot.budget().maxBytes() / MEMORY_DIVISOR;
    }

    private static boolean hasAllRawEvents(Query query, SiteSnapshot snapshot) {
        Stream<TimeRange> compared = Stream.ofNullable(query.comparison()).map(comparison -> comparison.range());
        return Stream.concat(Stream.of(query.range()), compared)
                .flatMap(snapshot.manifest()::days)
                .noneMatch(StoredDay::sealed);
    }
}
