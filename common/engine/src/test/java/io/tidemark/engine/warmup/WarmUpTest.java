package io.tidemark.engine.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.engine.answer.Answer;
import io.tidemark.engine.execution.QueryStats;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A warm-up that was answered from a cache, or that found no data, would leave most of the engine cold. */
class WarmUpTest {
    @Test
    void everyRoundScansEventsAndReadsRollupsAnew() {
        try (WarmUp warmUp = new WarmUp(null)) {
            List<QueryStats> first =
                    warmUp.runRound().stream().map(Answer::stats).toList();
            List<QueryStats> second =
                    warmUp.runRound().stream().map(Answer::stats).toList();

            assertThat(first).allMatch(stats -> stats.eventsScanned() > 0);
            assertThat(first).anyMatch(stats -> stats.rollupCells() > 0);
            assertThat(second).isEqualTo(first);
        }
    }
}
