package io.tidemark.engine.scan.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.segment.VisitorIndex;
import java.nio.IntBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VisitIndexTest {
    private static final int MINUTE = 60_000;

    @Test
    void visitEndsAfterAPauseOfMoreThanThirtyMinutes() {
        VisitIndex visits = visits(new long[] {7, 7, 7}, new int[] {0, 30 * MINUTE, 60 * MINUTE + 1}, 1, 1, 1);

        assertThat(first(3, visits.visitsByRow())).containsExactly(0, 0, 1);
        assertThat(first(2, visits.durationsMillis())).containsExactly(30 * MINUTE, 0);
    }

    @Test
    void eachVisitorHasTheirOwnVisitAndEachAnonymousEventAPlaceholder() {
        VisitIndex visits = visits(new long[] {0, 0, 7, 7, 8}, new int[] {1, 2, 3, 4, 5}, 1, 1, 1, 1, 1);

        assertThat(visits.count()).isEqualTo(4);
        assertThat(visits.anonymousCount()).isEqualTo(2);
        assertThat(first(5, visits.firstRows())).containsExactly(0, 1, 2, 4, 5);
        assertThat(first(4, visits.visitors())).containsExactly(0, 0, 1, 2);
    }

    @Test
    void entryAndExitAreTheOutermostPageviewsOrElseTheOutermostEvents() {
        VisitIndex visits = visits(new long[] {7, 7, 7, 7, 8, 8}, new int[] {1, 2, 3, 4, 5, 6}, 0, 1, 1, 0, 0, 0);

        assertThat(first(2, visits.entryRows())).containsExactly(1, 4);
        assertThat(first(2, visits.exitRows())).containsExactly(2, 5);
    }

    private static VisitIndex visits(long[] visitors, int[] times, int... pageviewFlags) {
        return VisitIndex.of(
                VisitorIndex.ofSorted(row -> visitors[row], visitors.length),
                IntBuffer.wrap(times),
                IntColumn.of(pageviewFlags, times.length));
    }

    private static int[] first(int count, IntColumn column) {
        return IntStream.range(0, count).map(column::get).toArray();
    }
}
