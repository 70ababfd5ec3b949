package io.tidemark.rollup.ids;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.event.Event;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.rollup.consumer.ConsumedRecord;
import io.tidemark.rollup.consumer.SiteWriter;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.generator.SeededRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Duplicate events are still recognised once a site has so many event ids that they are stored in sorted runs. */
class DeduplicationAtVolumeTest {
    private static final Instant MIDNIGHT = Instant.parse("2026-03-10T00:00:00Z");

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    @Test
    void idsAreKnownForSevenDaysToEveryWorkerAlsoOnceSortedIntoARun() throws Exception {
        ENV.setTime(MIDNIGHT);
        WorkerDriver site = WorkerDriver.create(ENV, "{}");
        long[] ids = new SeededRandom(2).longs(900_000).toArray();
        SiteWriter otherWorker = site.newWriter();
        IdSender sender = new IdSender(site, ids);

        assertThat(sender.send(otherWorker, 0, 1_000)).isEqualTo(new SiteWriter.Outcome(1_000, 0));
        for (int from = 0; from < 800_000; from += 200_000) {
            sender.send(site.writer(), from, from + 200_000);
        }
        assertThat(ENV.countRows("id_runs", site)).isEqualTo(1);

        // The Bloom filter has false positives for about twenty of the new ids. None of those events may be dropped.
        ENV.advanceTime(Duration.ofDays(7).minusSeconds(5));
        site.endTurn();
        assertThat(sender.send(otherWorker, 700_000, 900_000)).isEqualTo(new SiteWriter.Outcome(100_000, 100_000));
        assertThat(sender.send(site.newWriter(), 0, 20_000)).isEqualTo(new SiteWriter.Outcome(0, 20_000));
        assertThat(sender.send(site.writer(), 890_000, 900_000)).isEqualTo(new SiteWriter.Outcome(0, 10_000));
        assertThat(site.manifest().events()).isEqualTo(900_000);

        ENV.advanceTime(Duration.ofDays(1));
        site.endTurn();
        assertThat(ENV.countRows("id_runs", site)).isZero();
        assertThat(sender.send(site.writer(), 0, 10)).isEqualTo(new SiteWriter.Outcome(10, 0));
        assertThat(sender.send(site.writer(), 899_990, 900_000)).isEqualTo(new SiteWriter.Outcome(0, 10));
    }

    @Test
    @Tag("slow")
    void idsAreKnownOnceADaysRunsAreMergedAndWithoutMemoryForFilters() throws Exception {
        ENV.setTime(MIDNIGHT);
        WorkerDriver site = WorkerDriver.create(ENV, "{}");
        long[] ids = new SeededRandom(4).longs(2_400_000).toArray();
        IdSender sender = new IdSender(site, ids);
        for (int from = 0; from < 2_250_000; from += 750_000) {
            sender.send(site.writer(), from, from + 750_000);
        }
        sender.send(site.writer(), 2_250_000, 2_300_000);
        ENV.advanceTime(Duration.ofDays(1).minusSeconds(1));
        site.maintenance().mergeIds(site.site());
        // A run that is not merged spans all ids. Merging divides them into ranges, all but one of which start higher.
        assertThat(ENV.countRows("id_runs", site, "lowest > -9e18")).isZero();

        ENV.advanceTime(Duration.ofSeconds(1));
        site.maintenance().mergeIds(site.site());
        assertThat(ENV.countRows("id_runs", site, "lowest > -9e18")).isEqualTo(2);

        SiteWriter writerWithoutFilters =
                new SiteWriter(ENV.database(), ENV.clock(), new MemoryBudget(TestEnvironment.AMPLE_MEMORY_BYTES), 0);
        assertThat(sender.send(site.writer(), 0, 2_310_000)).isEqualTo(new SiteWriter.Outcome(10_000, 2_300_000));
        assertThat(sender.send(writerWithoutFilters, 2_200_000, 2_320_000))
                .isEqualTo(new SiteWriter.Outcome(10_000, 110_000));
        assertThat(sender.send(writerWithoutFilters, 5, 8)).isEqualTo(new SiteWriter.Outcome(0, 3));

        SiteWriter writerWithFoldedFilters = new SiteWriter(
                ENV.database(), ENV.clock(), new MemoryBudget(TestEnvironment.AMPLE_MEMORY_BYTES), 7_000_000);
        assertThat(sender.send(writerWithFoldedFilters, 2_100_000, 2_400_000))
                .isEqualTo(new SiteWriter.Outcome(80_000, 220_000));
    }

    /** Sends events that have the ids from a range of an array. */
    private static final class IdSender {
        private final WorkerDriver site;
        private final long[] ids;
        private long offset;

        IdSender(WorkerDriver site, long[] ids) {
            this.site = site;
            this.ids = ids;
        }

        SiteWriter.Outcome send(SiteWriter writer, int from, int to) {
            EventBatch batch = new EventBatch();
            Arrays.stream(ids, from, to).forEach(id -> batch.beginEvent(MIDNIGHT.toEpochMilli(), Event.NONE, id));
            return writer.store(Map.of(site.site(), List.of(new ConsumedRecord("topic/0", offset++, 0, batch))));
        }
    }
}
