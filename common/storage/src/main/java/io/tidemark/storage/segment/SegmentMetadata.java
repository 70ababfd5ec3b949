package io.tidemark.storage.segment;

import io.tidemark.model.time.TimeRange;
import java.time.LocalDate;

/**
 * What is known about a segment without reading its columns. A segment holds events of one day, in {@link EventOrder}.
 * A day's fresh rows are described in the same way: see {@link #fresh}.
 *
 * @param format {@link #PLAIN_FORMAT} or {@link #ENCODED_FORMAT}
 * @param events how many events it has
 * @param anonymousEvents how many of those have no visitor
 * @param bytes the size of its columns before compression, plus {@link #COLUMN_BYTES} for each column beyond the usual
 *     number
 * @param firstVisitor the lowest visitor hash, or 0 if no event has a visitor
 * @param lastVisitor the highest visitor hash, or 0 if no event has a visitor
 * @param span a range that contains the time of every event
 */
public record SegmentMetadata(
        SegmentLocation location,
        LocalDate day,
        Run run,
        int format,
        int events,
        int anonymousEvents,
        long bytes,
        long firstVisitor,
        long lastVisitor,
        TimeRange span) {

    /** The format in which events are first stored, because it is quick to write. Its columns are all plain. */
    public static final int PLAIN_FORMAT = 1;

    /** The smaller format that {@link SegmentEncoder} makes of it, and the newest that this release reads. */
    public static final int ENCODED_FORMAT = 2;

    /** Few enough that a row number fits in two bytes, and that a scan's buffers fit in the processor's cache. */
    public static final int TARGET_EVENTS = 65_000;

    public static final long TARGET_BYTES = 16L << 20;

    /**
     * The memory that even the smallest column takes. It counts towards a segment's size, so that events which keep
     * bringing new prop names cannot pile up an unlimited number of columns in one segment.
     */
    public static final long COLUMN_BYTES = 512;

    /** Up to this many columns are not charged {@link #COLUMN_BYTES}. */
    private static final int USUAL_COLUMNS = 64;

    /** Describes a new segment that has these visitors. */
    static SegmentMetadata stored(long id, LocalDate day, Run run, VisitorIndex visitors, long bytes, TimeRange span) {
        // Visitor number 0 stands for the events without a visitor, so the first real visitor is number 1.
        int last = visitors.count() - 1;
        int first = Math.min(1, last);
        return new SegmentMetadata(
                new SegmentLocation.Stored(id),
                day,
                run,
                PLAIN_FORMAT,
                visitors.end(last),
                visitors.end(0),
                bytes,
                visitors.hash(first),
                visitors.hash(last),
                span);
    }

    /**
     * Describes a day's fresh rows as of a revision. Only their number is known without reading them, so the result
     * claims every visitor and the whole of {@code span}, and has no size.
     */
    public static SegmentMetadata fresh(LocalDate day, long revision, int events, TimeRange span) {
        var location = new SegmentLocation.FreshRows(revision);
        return new SegmentMetadata(
                location, day, Run.ofFreshRows(revision), PLAIN_FORMAT, events, 0, 0, 1, Long.MAX_VALUE, span);
    }

    /** The {@link #bytes} of a segment that has this many columns, of this size together. */
    static long chargedBytes(int columnCount, long columnBytes) {
        return columnBytes + Math.max(0, columnCount - USUAL_COLUMNS) * COLUMN_BYTES;
    }

    /** Describes the same events as a new segment in {@link #ENCODED_FORMAT}. */
    SegmentMetadata encoded(long newId, long newBytes) {
        return new SegmentMetadata(
                new SegmentLocation.Stored(newId),
                day,
                run,
                ENCODED_FORMAT,
                events,
                anonymousEvents,
                newBytes,
                firstVisitor,
                lastVisitor,
                span);
    }

    public boolean isEncoded() {
        return format == ENCODED_FORMAT;
    }

    public boolean isFresh() {
        return location instanceof SegmentLocation.FreshRows;
    }

    /** The id of a stored segment. Fresh rows have none. */
    public long id() {
        if (location instanceof SegmentLocation.Stored stored) {
            return stored.id();
        }
        throw new IllegalStateException("The fresh rows of " + day + " have no segment id");
    }

    /** The revision up to which fresh rows are included. A stored segment has none. */
    public long freshRevision() {
        if (location instanceof SegmentLocation.FreshRows fresh) {
            return fresh.revision();
        }
        throw new IllegalStateException("Segment " + id() + " is not fresh rows");
    }

    /** A number for cache keys, which differs between any two segments of a day, and changes when fresh rows do. */
    public long fingerprint() {
        // Ids are positive, so a negated revision cannot be mistaken for one.
        return isFresh() ? -freshRevision() : id();
    }

    public boolean hasVisitors() {
        return lastVisitor != 0;
    }

    boolean mayHaveAnonymous() {
        return anonymousEvents > 0 || isFresh();
    }

    /** Whether its visitor hashes overlap the range from {@code lowest} to {@code highest}, both included. */
    public boolean mayHaveVisitorIn(long lowest, long highest) {
        return hasVisitors() && firstVisitor <= highest && lowest <= lastVisitor;
    }

    /** How full it is, by events or by bytes, where 1 is the size that writers aim for. */
    public double fullness() {
        return Math.max((double) events / TARGET_EVENTS, (double) bytes / TARGET_BYTES);
    }
}
