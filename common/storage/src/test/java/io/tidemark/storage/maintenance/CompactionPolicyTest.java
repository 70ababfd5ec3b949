package io.tidemark.storage.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.segment.Run;
import io.tidemark.storage.segment.SegmentLocation;
import io.tidemark.storage.segment.SegmentMetadata;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompactionPolicyTest {
    private static final StoredDay EMPTY =
            StoredDay.empty(LocalDate.parse("2026-03-10"), new SiteCalendar(ZoneOffset.UTC));

    @Test
    void anOpenDayWaitsForEightRuns() {
        assertThat(CompactionPolicy.forOpenDay(day(0, 10, 10, 10, 10, 10, 10, 10)))
                .isEmpty();
        assertThat(CompactionPolicy.forOpenDay(day(0, 10, 10, 10, 10, 10, 10, 10, 10)))
                .hasSize(8);
    }

    @Test
    void aLargeRunIsNotRewrittenForSmallOnes() {
        assertThat(CompactionPolicy.forOpenDay(day(0, 5_000, 1, 2, 3, 4, 5, 6, 7, 8)))
                .extracting(SegmentMetadata::events)
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
    }

    @Test
    void aThousandFreshRowsAreCompactedOnTheirOwn() {
        assertThat(CompactionPolicy.forOpenDay(day(999, 50))).isEmpty();
        assertThat(CompactionPolicy.forOpenDay(day(1_000, 50))).singleElement().matches(SegmentMetadata::isFresh);
    }

    @Test
    void aSmallDayThatHasEndedBecomesOneRun() {
        assertThat(CompactionPolicy.forEndedDay(day(1, 5_000, 10))).hasSize(3);
        assertThat(CompactionPolicy.forEndedDay(day(0, 5_000))).isEmpty();
    }

    @Test
    void aLargeDayIsRewrittenOnlyOnceAnEighthOfItIsLate() {
        assertThat(CompactionPolicy.forEndedDay(day(0, 700_000, 99_999))).isEmpty();
        assertThat(CompactionPolicy.forEndedDay(day(0, 700_000, 100_000))).hasSize(2);
        assertThat(CompactionPolicy.forEndedDay(day(3, 700_000, 20)))
                .extracting(SegmentMetadata::events)
                .containsExactly(20, 3);
    }

    @Test
    void fullSegmentsWithoutVisitorsAreLeftAlone() {
        var anonymous = new SegmentMetadata(
                new SegmentLocation.Stored(1),
                EMPTY.date(),
                Run.ofSegments(1),
                SegmentMetadata.PLAIN_FORMAT,
                65_000,
                65_000,
                1,
                0,
                0,
                EMPTY.span());

        assertThat(CompactionPolicy.forEndedDay(EMPTY.withSegments(List.of(anonymous, segment(2, 10), segment(3, 20)))))
                .extracting(SegmentMetadata::events)
                .containsExactly(10, 20);
    }

    /** A day with some fresh rows, and one run of each of these sizes, oldest first. */
    private static StoredDay day(int freshRows, int... eventsByRun) {
        List<SegmentMetadata> segments = new ArrayList<>();
        for (int events : eventsByRun) {
            segments.add(segment(segments.size() + 1, events));
        }
        if (freshRows > 0) {
            segments.add(SegmentMetadata.fresh(EMPTY.date(), 100, freshRows, EMPTY.span()));
        }
        return EMPTY.changed(100, new BitSet(), freshRows, freshRows).withSegments(segments);
    }

    /** A run of one segment, with many visitors and ten bytes for each event. */
    private static SegmentMetadata segment(long revision, int events) {
        var location = new SegmentLocation.Stored(revision);
        return new SegmentMetadata(
                location,
                EMPTY.date(),
                Run.ofSegments(revision),
                SegmentMetadata.PLAIN_FORMAT,
                events,
                0,
                10L * events,
                1,
                99,
                EMPTY.span());
    }
}
