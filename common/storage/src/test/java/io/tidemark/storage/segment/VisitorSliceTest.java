package io.tidemark.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.time.TimeRange;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class VisitorSliceTest {

    @Test
    void smallSegmentsMakeOneSlice() {
        List<SegmentMetadata> segments = List.of(segment(1, 100, 5), segment(2, 100, 0));

        assertThat(VisitorSlice.cut(segments)).containsExactly(new VisitorSlice(segments, 0, Long.MAX_VALUE));
    }

    @Test
    void largeSegmentsAreCutIntoAdjacentRangesWithAnonymousEventsApart() {
        SegmentMetadata first = segment(1, 50_000, 10);
        SegmentMetadata second = segment(2, 50_000, 0);
        long middle = Long.MAX_VALUE / 2;

        assertThat(VisitorSlice.cut(List.of(first, second)))
                .containsExactly(
                        new VisitorSlice(List.of(first), 0, 0),
                        new VisitorSlice(List.of(first, second), 1, middle),
                        new VisitorSlice(List.of(first, second), middle + 1, Long.MAX_VALUE));
    }

    /** A segment whose visitors are spread over all hashes. */
    private static SegmentMetadata segment(long id, int events, int anonymousEvents) {
        var location = new SegmentLocation.Stored(id);
        return new SegmentMetadata(
                location,
                LocalDate.EPOCH,
                Run.ofSegments(id),
                SegmentMetadata.PLAIN_FORMAT,
                events,
                anonymousEvents,
                0,
                1,
                Long.MAX_VALUE,
                new TimeRange(0, 1));
    }
}
