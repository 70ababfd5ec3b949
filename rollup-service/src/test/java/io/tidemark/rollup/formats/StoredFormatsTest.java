package io.tidemark.rollup.formats;

import static io.tidemark.testing.driver.SiteDriver.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.rollup.consumer.SiteWriter.Outcome;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What release 0.1 stored must give the same answers for ever. Never rewrite the fixture: a new format gets a new one
 * beside it. The comment at the top of {@code format-1.sql} lists its events.
 */
class StoredFormatsTest {

    /** The schema that the rows were written in. The migrations after it run over them, as in an upgrade. */
    private static final String FIXTURE_SCHEMA_VERSION = "4";

    @AutoClose
    private static final TestEnvironment ENV = TestEnvironment.withoutSchema();

    @BeforeAll
    static void restore() throws SQLException, IOException {
        restore(ENV);
    }

    private static void restore(TestEnvironment env) throws SQLException, IOException {
        FormatFixtures.restore(env, "format-1.sql", FIXTURE_SCHEMA_VERSION);
        env.setTime(Instant.parse("2026-02-02T12:00:00Z"));
    }

    private static WorkerDriver site() {
        return WorkerDriver.existing(ENV, "fixture");
    }

    @Test
    void monthRollups() {
        assertRolledUp("""
                "from": "2026-01-01", "to": "2026-01-31", "group_by": ["entry_page"],
                "metrics": ["events", "visitors", "bounces", "visit_duration"]""", """
                [{"entry_page": null, "events": 5, "visitors": 0, "bounces": 0, "visit_duration": null},
                 {"entry_page": "/", "events": 3, "visitors": 2, "bounces": 1, "visit_duration": 150},
                 {"entry_page": "/café", "events": 1, "visitors": 1, "bounces": 1, "visit_duration": 0}]""");
    }

    @Test
    void dayRollupsWithMomentsAndSketches() {
        assertRolledUp("""
                "from": "2026-01-31", "to": "2026-01-31", "group_by": ["props.plan"], "order_by": "props.plan",
                "metrics": ["users", "errors", "avg(props.amount)", "stddev(props.amount)"]""", """
                [{"props.plan": "pro", "users": 1, "errors": 0, "avg(props.amount)": 20, "stddev(props.amount)": 10},
                 {"props.plan": null, "users": 1, "errors": 1, "avg(props.amount)": null, "stddev(props.amount)": null}]""");
        assertRolledUp("""
                "from": "2026-01-31", "to": "2026-01-31", "group_by": ["source"], "metrics": ["pageviews"]""", """
                [{"source": "ads", "pageviews": 2}, {"source": null, "pageviews": 1}]""");
    }

    @Test
    void hourAndMinuteRollups() {
        assertRolledUp("""
                "from": "2026-01-31T11:00:00Z", "to": "2026-01-31T13:00:00Z", "interval": "hour", "metrics": ["events"]""", """
                [{"time": "2026-01-31T11:00:00Z", "events": 1}, {"time": "2026-01-31T12:00:00Z", "events": 5}]""");
        assertRolledUp("""
                "from": "2026-01-31T12:00:00Z", "to": "2026-01-31T12:03:00Z", "group_by": ["status_class"],
                "metrics": ["max(duration_ms)"]""", """
                [{"status_class": "5xx", "max(duration_ms)": 250}, {"status_class": "2xx", "max(duration_ms)": 20}]""");
    }

    @Test
    void storedSketchesMergeWithFreshRows() {
        JsonNode answer = site().ask("""
                {"from": "2026-01-01", "to": "2026-02-02", "metrics": ["events", "users", "p50(duration_ms)"]}""");
        assertThat(answer.at("/plan/events_scanned").asInt()).isEqualTo(2);
        assertThat(answer.at("/rows/0/events").asInt()).isEqualTo(11);
        assertThat(answer.at("/rows/0/users").asInt()).isEqualTo(3);
        assertThat(answer.at("/rows/0/p50(duration_ms)").asDouble()).isCloseTo(30, withinPercentage(1));
    }

    @Test
    void storedEventIdsStillIdentifyDuplicates() {
        TestEvent again = TestEvent.pageview("2026-02-03T09:00:00Z", 1, "/");
        assertThat(site().send(LongStream.of(101, -102, 103, 104, 105)
                        .mapToObj(again::withId)
                        .toList()))
                .isEqualTo(new Outcome(1, 4));
    }

    @Test
    void workerRewritesTheSegmentsAndTheAnswersStay() throws SQLException, IOException {
        try (TestEnvironment env = TestEnvironment.withoutSchema()) {
            restore(env);
            WorkerDriver site = WorkerDriver.existing(env, "fixture");
            String query = """
                    {"period": "all", "interval": "day", "group_by": ["page", "source"], "bypass": ["cache"],
                     "metrics": ["events", "visits", "visit_duration", "users", "sum(props.amount)"]}""";
            JsonNode before = site.ask(query).get("rows");

            site.settle();

            assertThat(env.countRows("segments", site, "format = 2")).isEqualTo(2);
            assertThat(env.countRows("segment_columns", site)).isZero();
            assertThat(site.ask(query).get("rows")).isNotEmpty().isEqualTo(before);
        }
    }

    /** The rollups alone must give these rows, and so must the segments alone. */
    private static void assertRolledUp(String query, String rows) {
        JsonNode answer = site().ask("{" + query + "}");
        assertThat(answer.at("/plan/events_scanned").asInt()).isZero();
        assertThat(answer.get("rows")).isEqualTo(json(rows));
        assertThat(site().ask("{\"bypass\": [\"rollups\"], " + query + "}").get("rows"))
                .isEqualTo(json(rows));
    }
}
