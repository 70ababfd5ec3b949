package io.tidemark.common.scan;

import io.tidemark.common.catalog.Day;
import io.tidemark.common.segment.Segment;
import io.tidemark.common.segment.Slice;
import io.tidemark.common.time.TimeRange;
import java.util.Arrays;
import java.util.List;

/** Names a table by the immutable things that it is made of, so equal specs are equal tables. */
public sealed interface TableSpec {
    TimeRange day();

    /** The segments that its events come from. */
    List<Segment> segments();

    /** About how many events it has. */
    long weight();

    record Whole(TimeRange day, Segment segment) implements TableSpec {
        @Override
        public List<Segment> segments() {
            return List.of(segment);
        }

        @Override
        public long weight() {
            return segment.events();
        }
    }

    record Sliced(TimeRange day, Slice slice) implements TableSpec {
        @Override
        public List<Segment> segments() {
            return slice.segments();
        }

        @Override
        public long weight() {
            return Math.min(
                    Segment.TARGET_EVENTS,
                    segments().stream().mapToLong(Segment::events).sum());
        }
    }

    /** What a slice holds of the visitors in {@code newer}. Events without a visitor come from {@code newer} alone. */
    record Touched(TimeRange day, Slice slice, Segment newer) implements TableSpec {
        @Override
        public List<Segment> segments() {
            return slice.segments();
        }

        @Override
        public long weight() {
            return 2L * newer.events();
        }
    }

    /** Tables that hold each event of the day once, and each visitor whole. */
    static List<TableSpec> wholeVisitors(Day day) {
        List<Segment> segments = day.segments();
        long runsWithVisitors = segments.size() < 2
                ? 1
                : segments.stream()
                        .filter(Segment::hasVisitors)
                        .map(Segment::run)
                        .distinct()
                        .count();
        if (runsWithVisitors <= 1) {
            return asStored(day.span(), segments);
        }
        return Slice.cut(segments).stream()
                .map(slice -> slice.isOneSegment()
                        ? new Whole(day.span(), slice.segments().get(0))
                        : (TableSpec) new Sliced(day.span(), slice))
                .toList();
    }

    static List<TableSpec> asStored(TimeRange day, List<Segment> segments) {
        TableSpec[] tables = new TableSpec[segments.size()];
        Arrays.setAll(tables, i -> new Whole(day, segments.get(i)));
        return List.of(tables);
    }
}
