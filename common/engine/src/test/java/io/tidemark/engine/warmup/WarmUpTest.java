package io.tidemark.engine.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.engine.answer.Answer;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.execution.QueryStats;
import io.tidemark.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A warm-up that was answered from a cache, or that found no data, would leave most of the engine cold. */
class WarmUpTest {
    @Test
    void everyRoundScansEventsAndReadsRollupsAnewAndNoFileRemains(@TempDir Path folder) throws IOException {
        DiskCache disk = new DiskCache(folder, WarmUp.MEMORY_BYTES, new MemoryBudget(WarmUp.MEMORY_BYTES));
        try (WarmUp warmUp = new WarmUp(disk)) {
            List<QueryStats> first =
                    warmUp.runRound(true).stream().map(Answer::stats).toList();
            List<QueryStats> second =
                    warmUp.runRound(false).stream().map(Answer::stats).toList();

            assertThat(first).allMatch(stats -> stats.eventsScanned() > 0);
            assertThat(first).anyMatch(stats -> stats.rollupCells() > 0);
            assertThat(second).isEqualTo(first);
            assertThat(disk.bytes()).isPositive();
        }
        assertThat(disk.bytes()).isZero();
        disk.close();
    }
}
