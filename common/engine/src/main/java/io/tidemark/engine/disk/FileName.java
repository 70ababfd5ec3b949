package io.tidemark.engine.disk;

import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.StoredMonth;
import io.tidemark.storage.segment.SegmentMetadata;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.Set;

/**
 * Names a file in a site's folder after the stored data that it was made from. The date comes first, so that names sort
 * from the oldest data to the newest.
 *
 * @param version a segment's id, or the revision that rollups were built from
 */
public record FileName(LocalDate date, String kind, long version) {
    /** The file of a stored segment's columns. Fresh rows keep changing, and have none. */
    public static FileName ofSegment(SegmentMetadata segment) {
        return new FileName(segment.day(), "segment", segment.id());
    }

    /** The file of a day's or a month's rollups, of all dimensions. */
    public static FileName ofRollups(Grain grain, LocalDate firstDay, long stamp) {
        return new FileName(firstDay, grain.label(), stamp);
    }

    /** The files that a query may still read. Any other may hold events that have been erased or have expired. */
    static Set<String> currentIn(Manifest manifest) {
        Set<String> names = new HashSet<>();
        for (StoredMonth month : manifest.months().values()) {
            if (month.isRolledUp()) {
                names.add(
                        ofRollups(Grain.MONTH, month.firstDay(), month.rollup().stamp())
                                .toString());
            }
            for (StoredDay day : month.days()) {
                if (day.sealed() || day.isRolledUp()) {
                    names.add(ofRollups(Grain.DAY, day.date(), day.rollup().stamp())
                            .toString());
                }
                day.segments().stream()
                        .filter(segment -> !segment.isFresh())
                        .forEach(segment -> names.add(ofSegment(segment).toString()));
            }
        }
        return names;
    }

    @Override
    public String toString() {
        return date + "." + kind + "." + version;
    }
}
