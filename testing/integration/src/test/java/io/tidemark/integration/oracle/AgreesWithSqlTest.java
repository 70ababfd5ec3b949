package io.tidemark.integration.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.integration.harness.ErasableSiteDriver;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.rollup.consumer.ConsumedRecord;
import io.tidemark.rollup.consumer.SiteWriter;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.maintenance.MaintenanceTask;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import io.tidemark.testing.generator.RequestGenerator;
import io.tidemark.testing.generator.SeededRandom;
import io.tidemark.testing.generator.TrafficGenerator;
import io.tidemark.testing.oracle.AnswerChecker;
import io.tidemark.testing.oracle.SqlOracle;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever order events arrive in, and however far the worker has got, every execution path gives the same answer as
 * plain SQL.
 *
 * <p>For a longer search, run with {@code -Pslow -Dtidemark.test.seeds=200}, and perhaps {@code
 * -Dtidemark.test.first-seed}.
 */
class AgreesWithSqlTest {
    private static final long HOUR_MILLIS = 3_600_000;
    private static final long DAY_MILLIS = 24 * HOUR_MILLIS;
    private static final int ROUNDS = 4;

    /** A time zone, and a moment at which its clocks change or a month ends there. */
    private record ClockChange(String zone, String time) {}

    private static final List<ClockChange> CLOCK_CHANGES = List.of(
            new ClockChange("America/Chicago", "2025-11-02T07:00:00Z"),
            new ClockChange("Australia/Lord_Howe", "2025-04-05T15:00:00Z"),
            new ClockChange("Asia/Kathmandu", "2024-02-29T18:15:00Z"),
            new ClockChange("America/Santiago", "2025-09-07T04:00:00Z"),
            new ClockChange("Pacific/Chatham", "2025-09-27T14:00:00Z"),
            new ClockChange("Europe/Berlin", "2025-03-30T01:00:00Z"),
            new ClockChange("Australia/Lord_Howe", "2025-10-04T15:30:00Z"),
            new ClockChange("America/Santiago", "2025-04-06T03:00:00Z"),
            new ClockChange("UTC", "2026-01-01T00:00:00Z"));

    private static final List<String> SETTINGS_PATCHES = List.of(
            "{\"rollup_dimensions\": [\"props.plan\", \"page\"], \"rollup_measures\": [\"props.amount\"]}",
            "{\"rollup_dimensions\": [\"props.plan\", \"source\", \"user\"], \"error_from\": 500}",
            "{\"rollup_measures\": [\"props.amount\", \"utm_term\"], \"error_from\": 300}",
            "{\"retention\": {\"minute_days\": 1}}",
            "{\"retention\": {\"minute_days\": null, \"hour_days\": 0}}");

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    @AutoClose
    private static DiskCache disk;

    /** Small enough that the scenarios' files push one another out. */
    @BeforeAll
    static void openDiskCache(@TempDir Path folder) throws IOException {
        disk = new DiskCache(folder, 1 << 20, new MemoryBudget(TestEnvironment.SCARCE_MEMORY_BYTES));
    }

    static IntStream seeds() {
        int first = Integer.getInteger("tidemark.test.first-seed", 0);
        return IntStream.range(first, first + Integer.getInteger("tidemark.test.seeds", 5));
    }

    /** Every fourth seed lets raw events expire, so these are one history without expiry and one with it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void everyPathAgreesWithSql(int seed) throws Exception {
        runScenario(seed);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void everyPathAgreesWithSqlForMoreSeeds(int seed) throws Exception {
        runScenario(seed);
    }

    private static void runScenario(int seed) throws SQLException, IOException {
        ClockChange clockChange = CLOCK_CHANGES.get(seed % CLOCK_CHANGES.size());
        ZoneId zone = ZoneId.of(clockChange.zone);
        try (SqlOracle oracle = new SqlOracle(ENV, zone)) {
            new Scenario(new SeededRandom(seed), zone, Instant.parse(clockChange.time), oracle).run(seed % 4 == 3);
        }
    }

    /**
     * One site's history: rounds of new events, maintenance, changes of settings and erasures, each followed by
     * queries.
     */
    private static final class Scenario {
        private final SeededRandom random;
        private final SqlOracle oracle;
        private final ErasableSiteDriver site;
        private final AnswerChecker checker;
        private final RequestGenerator requests;
        private final List<TestEvent> events;
        private final List<SiteWriter> writers;
        private final List<ConsumedRecord> kafkaLog = new ArrayList<>();

        Scenario(SeededRandom random, ZoneId zone, Instant change, SqlOracle oracle) {
            ENV.setTime(change.plus(Duration.ofHours(3)));
            this.random = random;
            this.oracle = oracle;
            this.site = ErasableSiteDriver.create(
                    ENV, "{\"timezone\": \"%s\", \"goals\": %s}".formatted(zone.getId(), RequestGenerator.GOALS));
            this.checker = new AnswerChecker(site, oracle)
                    .addReplica("short of memory", ENV.newEngine(TestEnvironment.SCARCE_MEMORY_BYTES))
                    .addReplica("with a disk cache", ENV.newEngine(TestEnvironment.SCARCE_MEMORY_BYTES, disk));
            this.events = traffic(change.toEpochMilli());
            this.requests = new RequestGenerator(random, zone, events);
            this.writers = List.of(site.writer(), site.newWriter());
        }

        /** Busy days around the clock change, a few quiet ones before it, and one a year earlier. */
        private List<TestEvent> traffic(long change) {
            TrafficGenerator traffic = new TrafficGenerator(random, 60);
            List<TestEvent> all =
                    new ArrayList<>(traffic.between(change - 30 * HOUR_MILLIS, change + 20 * HOUR_MILLIS, 3_000));
            all.addAll(traffic.between(change - 2 * HOUR_MILLIS, change + 2 * HOUR_MILLIS, 600));
            for (long daysBefore : List.of(3L, 9L, random.nextLong(20, 40), random.nextLong(40, 70), 365L)) {
                long start = change - daysBefore * DAY_MILLIS;
                all.addAll(traffic.between(start, start + 9 * HOUR_MILLIS, random.pick(List.of(1, 40, 300))));
            }
            // Resend some events with another page. Of those that have an id, only the first copy may count.
            random.sample(100, all).forEach(event -> all.add(event.with("page", "/retry")));
            if (random.nextBoolean()) {
                Collections.shuffle(all, random);
            }
            return all;
        }

        void run(boolean expiresRawEvents) throws SQLException, IOException {
            if (expiresRawEvents) {
                site.updateSettings("{\"retention\": {\"raw_days\": 1}}");
            }
            List<ObjectNode> repeatedQueries =
                    Stream.generate(requests::query).limit(4).toList();
            for (int round = 0; round < ROUNDS; round++) {
                deliver(events.subList(events.size() * round / ROUNDS, events.size() * (round + 1) / ROUNDS));
                if (random.nextBoolean()) {
                    site.updateSettings(random.pick(SETTINGS_PATCHES));
                }
                ENV.advanceTime(Duration.ofMinutes(expiresRawEvents ? 1_500 : random.pick(List.of(1, 50, 700))));
                if (round == 1 || round == ROUNDS - 1) {
                    site.settle();
                    tellOracleOfExpiredDays();
                    deliver(random.sample(random.nextInt(4), events));
                } else {
                    performSomeTasks(random.nextInt(8));
                }
                if (random.nextBoolean()) {
                    JsonNode erasure = requests.erasure();
                    assertThat(site.erase(erasure, day -> !day.sealed()).events())
                            .as("%s", erasure)
                            .isEqualTo(oracle.erase(erasure, checker.sql()));
                }
                // These are asked in every round, to catch a cached result that outlives its data.
                checker.check(repeatedQueries);
                checker.check(Stream.generate(requests::query).limit(10).toList());
                checker.checkFunnel(requests.funnel());
            }
            checker.assertEveryPathWasUsed();
            assertThat(site.manifest().days().anyMatch(StoredDay::sealed)).isEqualTo(expiresRawEvents);
        }

        private void deliver(List<TestEvent> events) throws SQLException, IOException {
            for (int from = 0, to; from < events.size(); from = to) {
                to = Math.min(events.size(), from + random.pick(List.of(1, 7, 60, 150, 700)));
                kafkaLog.add(site.record(random.nextInt(2), events.subList(from, to)));
                oracle.add(events.subList(from, to));
                // Sometimes replay records that are stored already, as a consumer does after a restart.
                int replayFrom = random.oneIn(5) ? random.nextInt(kafkaLog.size()) : kafkaLog.size() - 1;
                random.pick(writers).store(Map.of(site.site(), kafkaLog.subList(replayFrom, kafkaLog.size())));
                if (random.oneIn(4)) {
                    ENV.advanceTime(Duration.ofSeconds(1));
                    performSomeTasks(2);
                }
            }
        }

        /** Performs some of the maintenance tasks that are due, in random order. */
        private void performSomeTasks(int maxTasks) throws SQLException {
            for (MaintenanceTask task : random.sample(maxTasks, site.dueTasks())) {
                site.perform(task);
            }
            tellOracleOfExpiredDays();
        }

        private void tellOracleOfExpiredDays() throws SQLException {
            oracle.expire(site.manifest()
                    .days()
                    .filter(StoredDay::sealed)
                    .map(StoredDay::date)
                    .toList());
        }
    }
}
