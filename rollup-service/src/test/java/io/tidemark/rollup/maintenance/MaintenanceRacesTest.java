package io.tidemark.rollup.maintenance;

import static io.tidemark.testing.driver.SiteDriver.day;
import static io.tidemark.testing.driver.SiteDriver.json;
import static io.tidemark.testing.driver.TestEvent.pageview;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.model.site.Site;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.rollup.consumer.ConsumedRecord;
import io.tidemark.rollup.consumer.SiteWriter.Outcome;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.maintenance.MaintenanceTask;
import io.tidemark.storage.postgres.catalog.SiteStore;
import io.tidemark.testing.driver.BackgroundTask;
import io.tidemark.testing.driver.TestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Maintenance reads from a snapshot and commits later, and others may commit in between. Each test holds the snapshot
 * open, lets someone else commit, and then lets the work finish, so the race always happens.
 */
class MaintenanceRacesTest {
    private static final String DAY = "2026-02-10";

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    private final WorkerDriver site = WorkerDriver.create(ENV, "{}");
    private final RollupPublisher publisher = new RollupPublisher(ENV.database(), ENV.clock());
    private final Compactor compactor = new Compactor(ENV.database(), ENV.clock());

    /** One visitor's two visits, 40 minutes apart, and another visitor's bounce. */
    MaintenanceRacesTest() {
        ENV.setTime(Instant.parse("2026-03-05T12:00:00Z"));
        site.send(pageview(DAY + "T10:00:00Z", 1, "/"), pageview(DAY + "T10:40:00Z", 1, "/"));
        site.send(pageview(DAY + "T15:00:00Z", 2, "/secret"));
    }

    @Test
    void lateEventDuringARollupCountsAtOnceAndJoinsTwoVisits() {
        try (SiteSnapshot before = site.open()) {
            site.send(pageview(DAY + "T10:20:00Z", 1, "/"));
            rollUpDay(before);
        }
        site.assertEventsAndVisits(4, 2);
        // The rollup was published all the same, and serves the hour that the event did not touch.
        assertThat(site.ask("{\"period\": \"all\", \"metrics\": [\"events\"]}").get("plan"))
                .isEqualTo(json("{\"rollup_cells\": 2, \"events_scanned\": 0, \"cache_hits\": 1}"));
        site.settle();
        site.assertEventsAndVisits(4, 2);
    }

    @Test
    void lateEventDuringAMonthsRollupIsNotHiddenByIt() {
        performAll(MaintenanceTask.Kind.ROLL_UP_DAY);
        try (SiteSnapshot before = site.open()) {
            site.send(pageview("2026-02-01T00:00:00Z", 3, "/"));
            rollUpMonth(before);
        }
        site.assertEventsAndVisits(4, 4);
        site.settle();
        site.assertEventsAndVisits(4, 4);
    }

    @Test
    void queryThatBeganBeforeCompactionStillFindsItsRows() throws Exception {
        site.send(Collections.nCopies(300, pageview(DAY + "T20:00:00Z", 3, "/")));
        try (SiteSnapshot query = site.open()) {
            site.settle();
            assertThat(ENV.countRows("fresh_events", site)).isZero();
            assertThat(site.ask(query, json("{\"period\": \"all\", \"metrics\": [\"events\", \"visits\"]}"))
                            .get("rows"))
                    .isEqualTo(json("[{\"events\": 303, \"visits\": 4}]"));
        }
        site.assertEventsAndVisits(303, 4);
    }

    @Test
    void eventThatComesDuringCompactionIsKept() throws Exception {
        try (SiteSnapshot before = site.open()) {
            site.send(pageview(DAY + "T10:20:00Z", 1, "/"));
            compact(before);
        }
        assertThat(ENV.countRows("fresh_events", site)).isEqualTo(1);
        site.assertEventsAndVisits(4, 2);
    }

    @Test
    void secondOfTwoWorkersDropsItsWork() throws Exception {
        try (SiteSnapshot slow = site.open()) {
            site.settle();
            long rollups = ENV.countRows("rollups", site);
            assertThatThrownBy(() -> compact(slow)).isInstanceOf(SupersededException.class);
            assertThatThrownBy(() -> rollUpDay(slow)).isInstanceOf(SupersededException.class);
            assertThatThrownBy(() -> rollUpMonth(slow)).isInstanceOf(SupersededException.class);
            assertThat(ENV.countRows("segments", site)).isEqualTo(1);
            assertThat(ENV.countRows("rollups", site)).isEqualTo(rollups);
        }
        site.assertEventsAndVisits(3, 3);
    }

    @Test
    void twoWorkersAddALateEventToAnExpiredDayOnlyOnce() {
        expireRawEvents();
        site.send(pageview(DAY + "T10:20:00Z", 1, "/"));
        try (SiteSnapshot slow = site.open()) {
            site.settle();
            site.send(pageview(DAY + "T10:21:00Z", 1, "/"));
            assertThatThrownBy(() -> rollUpDay(slow)).isInstanceOf(SupersededException.class);
        }
        try (SiteSnapshot before = site.open()) {
            site.send(pageview(DAY + "T10:22:00Z", 1, "/"));
            rollUpDay(before);
        }
        assertThat(site.ask("{\"period\": \"all\", \"metrics\": [\"events\", \"visits\"]}")
                        .get("rows"))
                .isEqualTo(json("[{\"events\": 6, \"visits\": 3}]"));
    }

    @Test
    void eventThatComesJustBeforeExpiryPutsItOff() {
        site.updateSettings("{\"retention\": {\"raw_days\": 0}}");
        site.settle();
        ENV.advanceTime(Duration.ofDays(2));
        List<MaintenanceTask> listed = site.dueTasks();
        assertThat(listed).extracting(MaintenanceTask::kind).containsExactly(MaintenanceTask.Kind.EXPIRE_RAW);

        site.send(pageview(DAY + "T10:20:00Z", 1, "/"));
        site.perform(listed.get(0));

        site.assertEventsAndVisits(4, 2);
    }

    @Test
    void writersThatRaceWithOneBatchStoreItOnce() {
        List<ConsumedRecord> batch = List.of(site.record(0, List.of(pageview(DAY + "T16:00:00Z", 3, "/"))));
        int stored = Stream.generate(site::newWriter)
                .limit(6)
                .map(writer -> BackgroundTask.start(() -> writer.store(Map.of(site.site(), batch))))
                .toList()
                .stream()
                .mapToInt(writing -> writing.join().stored())
                .sum();
        assertThat(stored).isEqualTo(1);
        site.assertEventsAndVisits(4, 4);
    }

    @Test
    void writersThatRaceWithBatchesOfManySitesStoreEachOnce() {
        List<WorkerDriver> sites =
                Stream.generate(() -> WorkerDriver.create(ENV, "{}")).limit(20).toList();
        Map<Site, List<ConsumedRecord>> bySite = new HashMap<>();
        sites.forEach(each -> bySite.put(
                each.site(),
                List.of(each.record(
                        0, List.of(pageview(DAY + "T16:00:00Z", 3, "/").withId(7))))));
        new SiteStore(ENV.database()).delete(sites.get(0).site());

        List<BackgroundTask<Outcome>> racing = Stream.generate(site::newWriter)
                .limit(6)
                .map(writer -> BackgroundTask.start(() -> writer.store(bySite)))
                .toList();
        assertThat(racing.stream().mapToInt(writing -> writing.join().stored()).sum())
                .isEqualTo(19);
        assertThat(sites.subList(1, 20)).allMatch(each -> each.manifest().events() == 1);
    }

    @Test
    void workOnASiteThatIsDeletedMeanwhileLeavesNoRow() throws Exception {
        try (SiteSnapshot before = site.open()) {
            new SiteStore(ENV.database()).delete(site.site());
            new SiteStore(ENV.database()).purgeDeleted();
            assertThatThrownBy(() -> compact(before)).isInstanceOf(SupersededException.class);
            assertThatThrownBy(() -> rollUpDay(before)).isInstanceOf(SupersededException.class);
        }
        assertThat(site.send(pageview(DAY + "T16:00:00Z", 3, "/")).stored()).isZero();
        for (String table :
                List.of("segments", "segment_columns", "encoded_columns", "fresh_events", "rollups", "days")) {
            assertThat(ENV.countRows(table, site)).as(table).isZero();
        }
    }

    private void expireRawEvents() {
        site.updateSettings("{\"retention\": {\"raw_days\": 0}}");
        ENV.advanceTime(Duration.ofDays(2));
        site.settle();
        assertThat(site.manifest().days()).allMatch(day -> day.sealed());
    }

    private void performAll(MaintenanceTask.Kind kind) {
        ENV.advanceTime(Duration.ofSeconds(1));
        site.dueTasks().stream().filter(task -> task.kind() == kind).forEach(task -> site.perform(task));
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
