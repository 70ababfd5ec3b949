package io.tidemark.storage.catalog;

import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import java.time.LocalDate;
import java.util.List;

/**
 * Describes what is stored for one month of a site.
 *
 * @param span the whole month
 * @param occupied from the start of its first stored day to the end of its last
 * @param days its stored days, in order; there is at least one
 * @param version the revision that last changed the events of any of its days
 * @param hasMixedHashKeys whether any of its days was hashed in more than one way
 * @param memoryBytes approximately how many bytes of heap it takes
 */
public record StoredMonth(
        LocalDate firstDay,
        TimeRange span,
        TimeRange occupied,
        List<StoredDay> days,
        long version,
        long events,
        boolean hasMixedHashKeys,
        long memoryBytes,
        RollupState rollup) {

    // Estimates of the heap that a StoredDay and a SegmentMetadata take.
    private static final long DAY_BYTES = 850;
    private static final long SEGMENT_BYTES = 130;

    static StoredMonth of(LocalDate firstDay, List<StoredDay> days, RollupState rollup, SiteCalendar calendar) {
        return new StoredMonth(
                firstDay,
                calendar.span(firstDay, firstDay.plusMonths(1)),
                new TimeRange(
                        days.get(0).span().from(),
                        days.get(days.size() - 1).span().to()),
                days,
                days.stream().mapToLong(StoredDay::version).max().orElseThrow(),
                days.stream().mapToLong(StoredDay::events).sum(),
                days.stream().anyMatch(day -> day.hashKeys().areMixed()),
                days.stream()
                        .mapToLong(day ->
                                DAY_BYTES + SEGMENT_BYTES * day.segments().size())
                        .sum(),
                rollup);
    }

    /** Whether it has a month rollup that includes all its events. */
    public boolean isRolledUp() {
        return rollup.grains().contains(Grain.MONTH) && rollup.stamp() >= version;
    }
}
