package io.tidemark.common.engine;

import io.tidemark.common.catalog.Day;
import io.tidemark.common.catalog.Month;
import io.tidemark.common.engine.Piece.Kind;
import io.tidemark.common.scan.TableSpec;
import io.tidemark.common.segment.Segment;
import io.tidemark.common.segment.Slice;
import io.tidemark.common.time.TimeRange;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;

/** The ways to cut stored events into pieces. */
final class Pieces {
    private Pieces() {}

    static Piece month(Month month, boolean wholeVisitors) {
        Kind kind = wholeVisitors ? Kind.WHOLE_VISITORS : Kind.EVENTS;
        return new Piece(month.occupied(), kind, month.version(), () -> {
            List<TableSpec> tables = new ArrayList<>();
            for (Day day : month.days()) {
                tables.addAll(
                        wholeVisitors ? TableSpec.wholeVisitors(day) : TableSpec.asStored(day.span(), day.segments()));
            }
            return tables;
        });
    }

    /** For measures that take each event by itself, and so need no segments brought together. */
    static Piece events(Day day, TimeRange clip, long version) {
        return new Piece(
                clip,
                Kind.EVENTS,
                version,
                () -> TableSpec.asStored(
                        day.span(),
                        day.segments().stream()
                                .filter(segment -> segment.span().overlaps(clip))
                                .toList()));
    }

    /** The events that a sealed day has received since its rollups were built. */
    static Piece unfolded(Day day, TimeRange clip) {
        return events(day, clip, fingerprint(0, day.segments()));
    }

    static Piece wholeVisitors(Day day, TimeRange clip) {
        return new Piece(clip, Kind.WHOLE_VISITORS, day.version(), () -> TableSpec.wholeVisitors(day));
    }

    /**
     * A day as a running sum. Each run adds its visitors as they are with it, and takes them away as they were
     * without it. New events then cost only the visitors that they touch, and all earlier pieces stay as they were.
     */
    static List<Piece> byRun(Day day, TimeRange clip) {
        List<Piece> pieces = new ArrayList<>();
        List<Segment> seen = new ArrayList<>();
        long version = 0;
        for (List<Segment> run : day.runs()) {
            List<Segment> earlier = List.copyOf(seen);
            version = fingerprint(version, run);
            pieces.add(new Piece(clip, Kind.AFTER_RUN, version, () -> touched(day, earlier, run, true)));
            if (!earlier.isEmpty()) {
                pieces.add(new Piece(clip, Kind.BEFORE_RUN, version, () -> touched(day, earlier, run, false)));
            }
            run.stream().filter(Segment::hasVisitors).forEach(seen::add);
        }
        return pieces;
    }

    private static List<TableSpec> touched(Day day, List<Segment> earlier, List<Segment> run, boolean withRun) {
        List<TableSpec> tables = new ArrayList<>();
        for (Segment newer : run) {
            List<Slice> slices = Slice.around(newer, earlier);
            if (slices.isEmpty() && withRun) {
                tables.add(new TableSpec.Whole(day.span(), newer));
            }
            for (Slice slice : slices) {
                if (withRun || !slice.segments().isEmpty()) {
                    tables.add(new TableSpec.Touched(day.span(), withRun ? slice.with(newer) : slice, newer));
                }
            }
        }
        return tables;
    }

    private static long fingerprint(long before, List<Segment> segments) {
        long fingerprint = before;
        for (Segment segment : segments) {
            fingerprint = HashCommon.murmurHash3(fingerprint + segment.id());
        }
        return fingerprint;
    }
}
