package io.tidemark.integration.lifecycle;

import static io.tidemark.testing.driver.SiteDriver.day;
import static io.tidemark.testing.driver.SiteDriver.json;
import static io.tidemark.testing.driver.TestEvent.pageview;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.integration.harness.ErasableSiteDriver;
import io.tidemark.model.filter.Filter;
import io.tidemark.query.erase.Eraser;
import io.tidemark.query.erase.Erasure;
import io.tidemark.rollup.consumer.ConsumedRecord;
import io.tidemark.rollup.consumer.SiteWriter.Outcome;
import io.tidemark.rollup.maintenance.Compactor;
import io.tidemark.rollup.maintenance.RollupPublisher;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.testing.driver.TestEnvironment;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * An erasure and the worker both read from a snapshot and commit later, and neither may undo the other. Each test holds
 * one side's snapshot open, lets the other side commit, and then lets the first finish, so the race always happens.
 */
class ErasureRacesTest {
    private static final String DAY = "2026-02-10";
    private static final String ERASE_SECRET = """
            {"period": "all", "filters": [{"field": "page", "op": "in", "values": ["/secret"]}]}""";

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    private final ErasableSiteDriver site = ErasableSiteDriver.create(ENV, "{}");
    private final RollupPublisher publisher = new RollupPublisher(ENV.database(), ENV.clock());
    private final Compactor compactor = new Compactor(ENV.database(), ENV.clock());

    /** One visitor's two visits, 40 minutes apart, and another visitor's bounce. */
    ErasureRacesTest() {
        ENV.setTime(Instant.parse("2026-03-05T12:00:00Z"));
        site.send(pageview(DAY + "T10:00:00Z", 1, "/"), pageview(DAY + "T10:40:00Z", 1, "/"));
        site.send(pageview(DAY + "T15:00:00Z", 2, "/secret"));
    }

    @Test
    void replayedBatchIsSkippedByAnyWorkerEvenAfterAnErasure() {
        ConsumedRecord first = site.record(0, List.of(pageview(DAY + "T16:00:00Z", 3, "/secret")));
        ConsumedRecord ofOtherPartition = site.record(1, List.of(pageview(DAY + "T17:00:00Z", 4, "/")));
        ConsumedRecord second = site.record(0, List.of(pageview(DAY + "T18:00:00Z", 5, "/")));
        assertThat(site.writer().store(Map.of(site.site(), List.of(first, second))))
                .isEqualTo(new Outcome(2, 0));
        assertThat(site.erase(json(ERASE_SECRET))).isEqualTo(2);

        // Each partition has its own offsets, so the record of the other partition is new although its offset is lower.
        assertThat(site.newWriter().store(Map.of(site.site(), List.of(first, ofOtherPartition, second))))
                .isEqualTo(new Outcome(1, 0));
        site.assertEventsAndVisits(4, 4);
    }

    @Test
    void compactionDoesNotBringBackWhatWasErasedMeanwhile() {
        try (var before = site.open()) {
            site.erase(json(ERASE_SECRET));
            assertThatThrownBy(() -> compact(before)).isInstanceOf(SupersededException.class);
        }
        site.assertEventsAndVisits(2, 2);
    }

    @Test
    void rollupsDoNotBringBackWhatWasErasedMeanwhile() throws Exception {
        try (var before = site.open()) {
            site.erase(json(ERASE_SECRET));
            assertThatThrownBy(() -> rollUpDay(before)).isInstanceOf(SupersededException.class);
            assertThatThrownBy(() -> rollUpMonth(before)).isInstanceOf(SupersededException.class);
        }
        assertThat(ENV.countRows("rollups", site)).isZero();
        site.assertEventsAndVisits(2, 2);
        site.settle();
        site.assertEventsAndVisits(2, 2);
    }

    @Test
    void erasureThatCompactionOvertookChangesNothingAndCanBeRepeated() {
        try (var before = site.open()) {
            site.settle();
            Filter secret = new Filter.Match("page", Filter.Operator.IN, Set.of("/secret"));
            Erasure erasure = new Erasure(day(before, DAY).span(), secret);
            Eraser eraser = new Eraser(ENV.database(), ENV.clock(), erasure, before.manifest());
            assertThatThrownBy(() -> eraser.erase(before, day(before, DAY))).isInstanceOf(SupersededException.class);
        }
        site.assertEventsAndVisits(3, 3);
        assertThat(site.erase(json(ERASE_SECRET))).isEqualTo(1);
        site.assertEventsAndVisits(2, 2);
    }

    private void compact(SiteSnapshot snapshot) {
        compactor.compact(snapshot, day(snapshot, DAY), day(snapshot, DAY).segments());
    }

    private void rollUpDay(SiteSnapshot snapshot) {
        publisher.rollUp(
                snapshot, day(snapshot, DAY), EnumSet.range(Grain.MINUTE, Grain.DAY), RollupSchema.BUILT_IN, Set.of());
    }

    private void rollUpMonth(SiteSnapshot snapshot) {
        publisher.rollUp(snapshot, snapshot.manifest().months().firstEntry().getValue(), RollupSchema.BUILT_IN);
    }
}
