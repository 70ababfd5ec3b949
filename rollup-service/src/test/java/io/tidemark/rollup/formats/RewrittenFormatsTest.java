package io.tidemark.rollup.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.rollup.maintenance.MaintenanceRunner;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.maintenance.MaintenancePlan;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.catalog.SiteStore;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import io.tidemark.testing.generator.SeededRandom;
import io.tidemark.testing.generator.TrafficGenerator;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Encoding a day's segments and pruning its rollups must change no answer, and no row of any view. */
class RewrittenFormatsTest {
    private static final Instant START = Instant.parse("2026-03-29T00:00:00Z");

    private static final Instant MUCH_LATER = Instant.parse("2026-09-01T00:00:00Z");
    private static final String BY_ENTRY_PAGE = """
            {"from": "2026-03-29", "to": "2026-03-29", "group_by": ["entry_page"],
             "metrics": ["events", "visitors", "bounces"], "bypass": ["cache"]}""";

    @AutoClose
    private final TestEnvironment env = new TestEnvironment();

    /** The clocks change on the first two of these days. */
    @ParameterizedTest
    @CsvSource({"1, Europe/Berlin, 2026-03-29", "2, Australia/Lord_Howe, 2026-04-04", "3, Asia/Kathmandu, 2026-03-29"})
    void viewsShowTheSameRowsAfterTheRewrite(int seed, String zone, String date) throws SQLException {
        WorkerDriver site = siteWith(zone, traffic(seed, Instant.parse(date + "T00:00:00Z")));
        List<String> events = rows("events", site);
        List<String> props = rows("event_props", site);
        assertThat(env.countRows("segments", site, "format = 1")).isPositive();

        site.settle();

        assertThat(env.countRows("segment_columns", site)).isZero();
        assertThat(env.countRows("encoded_columns", site, "encoding = 'runs' AND positions IS NULL"))
                .isPositive();
        assertThat(env.countRows("rollups", site, "grain <> 'month' AND dimension IN ('page', 'region')"))
                .isZero();
        assertThat(env.countRows("days", site, "pruned @> '{\"hour\": [\"\"], \"day\": [\"name\", \"props.plan\"]}'"))
                .as("days whose rollups with sketches are pruned")
                .isPositive();
        assertThat(rows("events", site)).isNotEmpty().isEqualTo(events);
        assertThat(rows("event_props", site)).isNotEmpty().isEqualTo(props);
        List<String> workedOutInSql = rows("rollup_counts", site);

        // The engine builds every rollup before the raw events expire.
        expireRawEvents(site);

        assertThat(env.countRows("days", site, "pruned <> '{}'")).isZero();
        assertThat(workedOutInSql).isNotEmpty().isEqualTo(rows("rollup_counts", site));
    }

    @Test
    void prunedRollupsAreBuiltBeforeTheRawEventsExpire() throws SQLException {
        WorkerDriver site = siteWith("UTC", traffic(4, START));
        // With a second day, the month's rollup cannot answer for the first.
        site.send(TestEvent.pageview("2026-03-01T10:00:00Z", 1, "/"));
        site.settle();
        JsonNode scanned = site.ask(BY_ENTRY_PAGE);
        assertThat(env.countRows("rollups", site, "grain = 'day' AND dimension = 'entry_page'"))
                .isZero();

        expireRawEvents(site);

        assertThat(site.ask(BY_ENTRY_PAGE).get("rows")).isNotEmpty().isEqualTo(scanned.get("rows"));
    }

    @Test
    void rawEventsStayWhileAPrunedRollupDoesNotFitInMemory() {
        WorkerDriver site = siteWith(
                "UTC",
                IntStream.range(0, 30_000)
                        .mapToObj(i -> TestEvent.pageview("2026-03-01T10:00:00Z", 0, "/" + "x".repeat(300) + i))
                        .toList());
        site.settle();
        site.updateSettings("{\"retention\": {\"raw_days\": 1}}");
        env.advanceTime(Duration.ofDays(2));
        var sites = new SiteDirectory(new SiteStore(env.database()));
        var small = new MaintenanceRunner(env.database(), sites, env.clock(), new MemoryBudget(24 << 20));

        assertThatThrownBy(() -> small.dueTasks(site.site()).forEach(task -> small.perform(site.site(), task)))
                .hasMessageContaining("raw events are kept");

        assertThat(site.manifest().days()).noneMatch(day -> day.sealed());
        expireRawEvents(site);
        JsonNode answer = site.ask("{\"period\": \"all\", \"metrics\": [\"events\"], \"group_by\": [\"page\"]}");
        assertThat(answer.get("total_groups").asInt()).isEqualTo(30_000);
    }

    @Test
    void erasureFindsTheHashKeysOfEncodedSegments() {
        TestEvent event = TestEvent.pageview("2026-03-01T10:00:00Z", 1, "/");
        WorkerDriver site =
                siteWith("UTC", List.of(event.with("hash_key", "aaaaaaaa"), event.with("hash_key", "bbbbbbbb")));
        site.settle();
        StoredDay day = site.manifest().days().findFirst().orElseThrow();
        assertThat(day.segments()).isNotEmpty().allMatch(segment -> segment.isEncoded());

        StoredDay refreshed = env.database()
                .inTransaction(transaction -> SiteChange.begin(transaction, site.site(), env.clock())
                        .tables()
                        .hashKeys()
                        .refresh(day));

        assertThat(refreshed.hashKeys().names()).containsExactlyInAnyOrder("aaaaaaaa", "bbbbbbbb");
    }

    @ParameterizedTest
    @CsvSource({"2026-04-20, 28d", "2026-06-10, 91d", "2027-03-10, 365d"})
    void usualRangesScanNothing(String today, String period) {
        WorkerDriver site = siteWith("UTC", traffic(5, START));
        env.setTime(Instant.parse(today + "T12:00:00Z"));
        // This event makes the range start within March's days, so that the month's rollup cannot answer.
        site.send(TestEvent.pageview("2026-03-01T10:00:00Z", 1, "/"));
        site.settle();

        JsonNode answer = site.ask("""
                {"period": "%s", "metrics": ["visitors"], "group_by": ["page"]}""".formatted(period));

        assertThat(answer.at("/plan/rollup_cells").asInt()).isPositive();
        assertThat(answer.at("/plan/events_scanned").asInt()).isZero();
    }

    @Test
    void rollupsThatSqlCannotWorkOutAreKept() throws SQLException {
        WorkerDriver site = siteWith(
                "UTC",
                List.of(
                        TestEvent.request("2026-03-01T10:00:00Z", "/timed", "200"),
                        TestEvent.pageview("2026-03-02T10:00:00Z", 1, "/" + "long".repeat(2_000)),
                        TestEvent.pageview("2026-03-03T10:00:00Z", 1, "/")));
        site.settle();

        assertThat(env.countRows("rollups", site, "grain = 'day' AND dimension = 'page'"))
                .isEqualTo(2);
        assertThat(env.countRows("rollups", site, "grain = 'day' AND dimension = 'channel'"))
                .isEqualTo(3);
    }

    @Test
    void sketchWithRegistersIsKept() throws SQLException {
        WorkerDriver site = siteWith(
                "UTC",
                IntStream.range(0, 1_300)
                        .mapToObj(i -> TestEvent.pageview("2026-03-01T10:00:00Z", 1, "/")
                                .with("user", "u" + i))
                        .toList());
        site.settle();

        assertThat(env.countRows("rollups", site, "grain = 'hour' AND dimension = ''"))
                .isOne();
    }

    @Test
    void nothingNewIsWrittenWhileRelease01IsConnected() throws SQLException {
        try (Connection oldReplica = env.connect()) {
            oldReplica.setClientInfo("ApplicationName", "tidemark");
            env.database().rollout().checkComplete().join();
            WorkerDriver site = siteWith("UTC", traffic(6, START));
            site.send(traffic(7, START));
            site.settle();

            assertThat(env.countRows("segments", site, "format = 1")).isPositive();
            assertThat(env.countRows("segments", site, "format <> 1")).isZero();
            assertThat(env.countRows("days", site, "pruned <> '{}'")).isZero();
        }
    }

    @Test
    void dayThatChangesWhileRelease01IsBackIsLeftDueForTheRewrite() throws SQLException {
        WorkerDriver site = siteWith("UTC", traffic(6, START));
        site.settle();
        assertThat(env.countRows("days", site, "pruned = '{}'")).isZero();

        try (Connection oldReplica = env.connect()) {
            oldReplica.setClientInfo("ApplicationName", "tidemark");
            env.database().rollout().checkComplete().join();
            site.send(traffic(7, START));
            site.settle();
        }

        assertThat(env.countRows("segments", site, "format = 1")).isPositive();
        var afterRollout = new MaintenancePlan(
                site.manifest(), site.site().settings(), env.clock().millis(), true);
        assertThat(afterRollout.isSettled()).isFalse();
    }

    private WorkerDriver siteWith(String zone, List<TestEvent> events) {
        env.setTime(MUCH_LATER);
        WorkerDriver site = WorkerDriver.create(env, """
                {"timezone": "%s", "rollup_dimensions": ["props.plan"], "retention": {"minute_days": 1000}}""".formatted(zone));
        site.send(events);
        return site;
    }

    /** Without durations, whose rollups are never pruned, and with fields that suit each encoding. */
    private static List<TestEvent> traffic(int seed, Instant from) {
        long start = from.toEpochMilli();
        return new TrafficGenerator(new SeededRandom(seed), 150)
                .between(start, start + Duration.ofHours(20).toMillis(), 1_200).stream()
                        .map(event -> {
                            Map<String, String> fields = new HashMap<>(event.fields());
                            fields.remove("duration_ms");
                            // Of many lengths, since the hash takes 16 bytes at a time.
                            fields.computeIfPresent(
                                    "user", (field, user) -> user + "é".repeat(Math.floorMod(user.hashCode(), 20)));
                            fields.put("ip", "a" + event.time() % 100);
                            fields.put("city", "Town " + event.visitor() % 40);
                            fields.put(
                                    "props.hour",
                                    String.valueOf(event.visitor() % 3 == 0 ? 0 : event.time() / 3_600_000));
                            fields.put("props.mostly", event.time() % 9 == 0 ? "odd" + event.time() % 7 : "usual");
                            return new TestEvent(event.time(), event.visitor(), 0, fields);
                        })
                        .toList();
    }

    private void expireRawEvents(WorkerDriver site) {
        site.updateSettings("{\"retention\": {\"raw_days\": 1}}");
        env.advanceTime(Duration.ofDays(2));
        site.settle();
        assertThat(site.manifest().days()).allMatch(day -> day.sealed());
    }

    private List<String> rows(String view, WorkerDriver site) throws SQLException {
        String sql = "SELECT shown::text FROM %s AS shown WHERE site_id = %d ORDER BY 1";
        return FormatFixtures.texts(env, sql.formatted(view, site.site().id()));
    }
}
