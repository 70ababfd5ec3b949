package io.tidemark.integration.lifecycle;

import static io.tidemark.integration.harness.TestSite.asAdmin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.quarkus.test.junit.QuarkusTest;
import io.tidemark.integration.harness.TestSite;
import io.tidemark.testing.quarkus.TestClock;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Raw events and fine rollups expire as the site's settings say, with all three services running. */
@QuarkusTest
class RetentionTest {
    private static final String DAY = "2025-06-10";
    private static final String TOTALS =
            "\"metrics\": [\"events\", \"visitors\", \"visits\", \"users\", \"p95(duration_ms)\"]";
    private static final String BY_PLAN = "\"metrics\": [\"visitors\"], \"group_by\": [\"props.plan\"]";
    private static final String BY_HOUR = "\"metrics\": [\"events\", \"users\"], \"interval\": \"hour\"";
    private static final String BY_MINUTE = "\"metrics\": [\"sum(duration_ms)\"], \"interval\": \"minute\"";
    private static final String BY_ENTRY = "\"metrics\": [\"bounce_rate\"], \"group_by\": [\"entry_page\"]";

    private final TestClock clock;

    RetentionTest(TestClock clock) {
        this.clock = clock;
    }

    @Test
    void eachExpiryFreesSpaceAndChangesNoAnswerThatIsLeft() throws SQLException {
        TestSite site = TestSite.create(
                        Map.of("rollup_dimensions", List.of("props.plan"), "retention", Map.of("minute_days", 36_500)))
                .send(events(600))
                .awaitSettled();
        long id = DatabaseInspector.idOf(site);
        List<String> queries = List.of(TOTALS, BY_PLAN, BY_ENTRY, BY_HOUR, BY_MINUTE);
        var before = answers(site, queries);
        assertThat(before.get(0).get(0)).containsEntry("events", 600).containsEntry("visitors", 100);
        long everything = storedBytes(site);

        expireRawEvents(site);
        assertThat(answers(site, queries)).isEqualTo(before);
        assertExpired(site, "\"metrics\": [\"events\"], \"group_by\": [\"page\", \"props.plan\"]", "whole minutes");
        assertExpired(site, "\"metrics\": [\"visitors\"], \"interval\": \"hour\"", "visits for whole days");
        assertExpired(site, TOTALS + ", \"bypass\": [\"rollups\"]", DAY);
        asAdmin().get(site.path("/export?from=" + DAY)).then().statusCode(422);
        long rollups = storedBytes(site);

        site.update(Map.of("retention", Map.of("minute_days", 31)));
        await().until(() -> DatabaseInspector.grains(id), List.of("day", "hour", "month")::equals);
        assertThat(answers(site, queries.subList(0, 4))).isEqualTo(before.subList(0, 4));
        assertExpired(site, BY_MINUTE, "whole hours");
        long withoutMinutes = storedBytes(site);

        site.update(Map.of("retention", Map.of("hour_days", 31)));
        await().until(() -> DatabaseInspector.grains(id), List.of("day", "month")::equals);
        assertThat(answers(site, queries.subList(0, 3))).isEqualTo(before.subList(0, 3));
        assertExpired(site, BY_HOUR, "whole days");

        assertThat(List.of(storedBytes(site), withoutMinutes, rollups, everything))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void whileRawEventsAreKeptNothingIsUnanswerable() throws SQLException {
        TestSite site = TestSite.create(Map.of("retention", Map.of("minute_days", 0, "hour_days", 0)))
                .send(events(5))
                .awaitSettled();
        assertThat(DatabaseInspector.grains(DatabaseInspector.idOf(site))).containsExactly("day", "month");
        var scanned = site.rows(query(BY_MINUTE));
        assertThat(scanned.get(4)).containsEntry("sum(duration_ms)", 2);

        site.update(Map.of("retention", Map.of("minute_days", 36_500))).awaitSettled();
        assertThat(site.rows(query(BY_MINUTE))).isEqualTo(scanned);
        assertThat(site.query(query(BY_MINUTE)).getLong("plan.rollup_cells")).isEqualTo(5);
    }

    @Test
    void lateEventAddsToAnExpiredDayAndNeverReplacesIt() throws SQLException {
        TestSite site = TestSite.create().send(events(5)).awaitSettled();
        expireRawEvents(site);

        site.send("{\"time\": \"" + DAY + "T23:00:00Z\", \"visitor\": \"late\", \"user\": \"late\", \"url\": \"/\"}");
        await().until(() -> site.total("events") != 5);
        assertThat(site.total("events")).isEqualTo(6);

        site.awaitSettled();
        assertThat(DatabaseInspector.of(DatabaseInspector.idOf(site))).doesNotContain("segments", "fresh_events");
        // The day's visits can no longer be recomputed, so the late event adds to events and users but not to visits.
        assertThat(site.rows(query(TOTALS)).get(0))
                .containsAllEntriesOf(Map.of("events", 6, "users", 6, "visitors", 5, "visits", 5));
        assertThat(site.rows(query(BY_HOUR)).get(23)).containsEntry("events", 1);
    }

    @Test
    void backfillAndErasureSkipAnExpiredDay() throws SQLException {
        TestSite site = TestSite.create().send(events(5)).awaitSettled();
        expireRawEvents(site);
        site.send("{\"time\": \"2025-06-11T10:00:00Z\", \"visitor\": \"a\", \"props\": {\"plan\": \"pro\"}}");

        site.update(Map.of("rollup_dimensions", List.of("props.plan"))).awaitSettled();
        assertExpired(site, BY_PLAN, DAY);
        assertThat(site.rows("{\"from\": \"2025-06-11\", \"to\": \"2025-06-30\", " + BY_PLAN + "}"))
                .containsExactly(Map.of("props.plan", "pro", "visitors", 1));

        asAdmin()
                .body(Map.of("period", "all"))
                .post(site.path("/erase"))
                .then()
                .body("erased", equalTo(1))
                .body("skipped_days", equalTo(List.of(DAY)));
        assertThat(site.total("events")).isEqualTo(5);
        assertThat(site.awaitSettled().total("visitors")).isEqualTo(5);
    }

    /** An event every two minutes from midnight on, by a hundred visitors in turn. */
    private static List<Map<String, ?>> events(int count) {
        return IntStream.range(0, count)
                .<Map<String, ?>>mapToObj(i -> Map.of(
                        "time",
                        Instant.parse(DAY + "T00:00:00Z").plusSeconds(120L * i).toString(),
                        "user",
                        "u" + i % 100,
                        "url",
                        "/page/" + i % 7,
                        "duration_ms",
                        i,
                        "props",
                        Map.of("plan", i % 3 == 0 ? "pro" : "free")))
                .toList();
    }

    /** Moves the clock first, because raw events expire only once their day has had no new event for 24 hours. */
    private void expireRawEvents(TestSite site) throws SQLException {
        long id = DatabaseInspector.idOf(site);
        clock.advance(Duration.ofHours(25));
        site.update(Map.of("retention", Map.of("raw_days", 30)));
        await().untilAsserted(() -> assertThat(DatabaseInspector.of(id))
                .doesNotContain("segments", "segment_columns", "encoded_columns", "fresh_events"));
    }

    private static String query(String rest) {
        return "{\"from\": \"%1$s\", \"to\": \"%1$s\", %2$s}".formatted(DAY, rest);
    }

    private static List<List<Map<String, Object>>> answers(TestSite site, List<String> queries) {
        return queries.stream().map(query -> site.rows(query(query))).toList();
    }

    private static long storedBytes(TestSite site) {
        return site.awaitSettled().status().getLong("stored_bytes");
    }

    private static void assertExpired(TestSite site, String query, String hint) {
        asAdmin()
                .body(query(query))
                .post(site.path("/query"))
                .then()
                .statusCode(422)
                .body("code", equalTo("data_expired"))
                .body("message", containsString(hint));
    }
}
