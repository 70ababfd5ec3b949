package io.tidemark.integration.lifecycle;

import static io.tidemark.testing.driver.SiteDriver.json;
import static io.tidemark.testing.driver.TestEvent.pageview;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.integration.harness.ErasableSiteDriver;
import io.tidemark.model.error.ApiException;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An erasure removes the events that have a value, and leaves that value nowhere in the database, not even in the
 * rollups of expired days.
 */
class ErasureByValueTest {
    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    private static final String DAY = "2025-06-10";
    private static final String ALL = "\"period\": \"all\"";
    private static final String TOTALS =
            ALL + ", \"metrics\": [\"events\", \"visitors\", \"users\", \"sum(duration_ms)\"]";

    private final ErasableSiteDriver site = ErasableSiteDriver.create(ENV, """
            {"rollup_dimensions": ["user", "props.plan"], "retention": {"minute_days": 36500}}""");

    @BeforeEach
    void setClock() {
        ENV.setTime(Instant.parse("2025-07-02T00:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "utm_content, false", "utm_content, true", "referrer, true", "source, true",
        "utm_source, true", "utm_medium, true", "utm_campaign, true", "utm_term, true"
    })
    void erasureByAnOriginFieldMatchesEventsByTheirOwnValue(String field, boolean settled) throws SQLException {
        site.send(
                pageview(DAY + "T10:00:00Z", 1, "/first"),
                pageview(DAY + "T10:01:00Z", 1, "/second").with(field, "secret"),
                pageview(DAY + "T11:00:00Z", 2, "/landing").with(field, "secret"),
                pageview(DAY + "T11:01:00Z", 2, "/checkout").with("name", "purchase"));
        if (settled) {
            site.settle();
        }

        assertThat(site.erase(erasure(ALL, field, "in", "secret"))).isEqualTo(2);

        assertThat(site.export())
                .extracting(event -> event.fields().get("page"))
                .containsOnly("/first", "/checkout");
        assertThat(rowsContaining("secret")).isZero();
        site.settle();
        assertThat(rowsContaining("secret")).isZero();
        assertThat(values("name")).containsExactlyInAnyOrder("pageview", "purchase");
    }

    @ParameterizedTest
    @ValueSource(strings = {"entry_page", "exit_page", "channel"})
    void fieldThatNoEventHoldsIsRefused(String field) {
        site.send(pageview(DAY + "T10:00:00Z", 1, "/"));

        assertThatThrownBy(() -> site.erase(erasure(ALL, field, "not_in", "x")))
                .isInstanceOf(ApiException.class)
                .hasMessageContainingAll(field, "no event holds it");
        assertThat(site.export()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"did", "did_not"})
    void filterOnVisitorsIsRefused(String kind) {
        JsonNode request = json("""
                {"period": "all", "filters": [{"any": [{"%s": [{"field": "page", "op": "in", "values": ["/"]}]}]}]}""".formatted(kind));

        assertThatThrownBy(() -> site.erase(request))
                .isInstanceOf(ApiException.class)
                .hasMessageContaining(kind);
    }

    @ParameterizedTest
    @CsvSource({
        "page, in, /secret, 3",
        "name, in, secret, 4",
        "props.plan, glob, sec*, 4",
        "user, regex, ^sec, 4",
        "utm_content, in, secret, 1"
    })
    void expiredDayLosesTheValuesRowsAtEveryGrainAndKeepsItsTotals(String field, String op, String value, int rows)
            throws SQLException {
        String secret = field.equals("page") ? "/secret" : "secret";
        site.send(
                timedPageview(DAY + "T09:00:00Z", 1, 10).with(field, "/a"),
                timedPageview(DAY + "T10:00:00Z", 2, 20).with(field, secret),
                timedPageview(DAY + "T10:01:00Z", 2, 40).with(field, secret),
                timedPageview(DAY + "T11:00:00Z", 3, 80).with(field, "z"),
                timedPageview(DAY + "T12:00:00Z", 4, 160));
        expire();
        JsonNode totals = rows(TOTALS);
        String breakdown = """
                "from": "%s", "to": "%1$s", "group_by": ["%s"], "metrics": ["events", "sum(duration_ms)", "p50(duration_ms)"]""".formatted(DAY, field);
        List<JsonNode> others = rows(breakdown)
                .valueStream()
                .filter(row -> !row.path(field).asText().equals(secret))
                .toList();
        assertThat(others).hasSize(3);

        assertThat(site.erase(erasure(ALL, field, op, value), day -> true).rollupRows())
                .isEqualTo(rows);

        assertThat(rowsContaining("secret")).isZero();
        assertThat(rows(breakdown)).containsExactlyElementsOf(others);
        site.settle();
        assertThat(ENV.countRows("rollups", site, "grain = 'month'")).isPositive();
        assertThat(rowsContaining("secret")).isZero();
        assertThat(values(field)).hasSize(3);
        assertThat(rows(TOTALS)).isEqualTo(totals);
    }

    @Test
    void otherValuesKeepTheirMinutes() {
        site.send(
                timedPageview(DAY + "T10:01:00Z", 1, 1).with("name", "a"),
                timedPageview(DAY + "T10:02:00Z", 1, 1).with("name", "b"),
                timedPageview(DAY + "T10:03:00Z", 1, 1).with("name", "c"),
                timedPageview(DAY + "T10:04:00Z", 1, 1).with("name", "c"));
        expire();

        site.erase(erasure(ALL, "name", "in", "b"));

        String minutes = """
                "from": "%sT10:00:00Z", "to": "%1$sT10:05:00Z", "interval": "minute", "metrics": ["events"],
                "filters": [{"field": "name", "op": "in", "values": ["b", "c"]}]""".formatted(DAY);
        assertThat(rows(minutes)).extracting(row -> row.path("events").asInt()).containsExactly(0, 0, 0, 1, 1);
    }

    @Test
    void sourceThatWasCopiedFromAnErasedValueGoesWithIt() throws SQLException {
        site.send(
                timedPageview(DAY + "T10:00:00Z", 1, 1)
                        .with("utm_source", "secret")
                        .with("source", "secret"),
                timedPageview(DAY + "T11:00:00Z", 2, 1).with("source", "Google"));
        expire();

        site.erase(erasure(ALL, "utm_source", "glob", "*"));

        assertThat(rowsContaining("secret")).isZero();
        assertThat(values("source")).containsExactly("Google");
    }

    @Test
    void erasedUserCannotBeRecognisedInASketchAndStillCountsOnce() throws SQLException {
        site.send(
                timedPageview(DAY + "T10:00:00Z", 1, 1).with("user", "alice"),
                timedPageview("2025-06-11T10:00:00Z", 1, 1).with("user", "alice"),
                timedPageview("2025-06-11T10:00:00Z", 2, 1).with("user", "bob"));
        expire();
        assertThat(sketchesContaining("alice")).isPositive();

        site.erase(erasure(ALL, "user", "in", "alice"));
        site.settle();

        assertThat(sketchesContaining("alice")).isZero();
        assertThat(sketchesContaining("bob")).isPositive();
        assertThat(rows(TOTALS).get(0).path("users").asInt()).isEqualTo(2);
    }

    @Test
    void lateEventsOfAnExpiredDayAreErasedAndTheOthersStillReachItsRollups() throws SQLException {
        site.send(timedPageview(DAY + "T10:00:00Z", 1, 1).with("page", "/secret"));
        expire();
        site.send(
                timedPageview(DAY + "T11:00:00Z", 2, 1).with("page", "/secret"),
                timedPageview(DAY + "T12:00:00Z", 3, 1));

        assertThat(site.erase(erasure(ALL, "page", "in", "/secret"))).isEqualTo(1);
        site.settle();

        assertThat(rowsContaining("secret")).isZero();
        String minute = """
                "from": "%sT12:00:00Z", "to": "%1$sT12:01:00Z", "metrics": ["events"]""".formatted(DAY);
        assertThat(rows(minute).get(0).path("events").asInt()).isEqualTo(1);
        assertThat(rows(TOTALS).get(0).path("events").asInt()).isEqualTo(2);
    }

    @Test
    void expiredDayKeepsRowsThatMayCountOtherEvents() {
        site.send(timedPageview(DAY + "T10:00:00Z", 1, 1).with("page", "/a"));
        expire();
        String morning = "\"from\": \"%s\", \"to\": \"%1$sT12:00:00Z\"".formatted(DAY);
        JsonNode twoFields = json("""
                {"period": "all", "filters": [
                    {"field": "page", "op": "in", "values": ["/a"]}, {"field": "os", "op": "in", "values": ["iOS"]}]}""");

        Stream.of(erasure(morning, "page", "in", "/a"), erasure(ALL, "page", "not_in", "/b"), twoFields)
                .forEach(site::erase);

        assertThat(values("page")).containsExactly("/a");
    }

    private static TestEvent timedPageview(String time, long visitor, int duration) {
        return pageview(time, visitor, "/").with("duration_ms", String.valueOf(duration));
    }

    private void expire() {
        site.updateSettings("{\"retention\": {\"raw_days\": 1}}");
        site.settle();
        ENV.advanceTime(Duration.ofDays(2));
        site.settle();
        assertThat(site.manifest().days()).allMatch(StoredDay::sealed);
    }

    private static JsonNode erasure(String range, String field, String op, String value) {
        return json("{%s, \"filters\": [{\"field\": \"%s\", \"op\": \"%s\", \"values\": [\"%s\"]}]}"
                .formatted(range, field, op, value));
    }

    private JsonNode rows(String query) {
        return site.ask("{" + query + "}").path("rows");
    }

    private List<String> values(String field) {
        return rows(ALL + ", \"metrics\": [\"events\"], \"group_by\": [\"" + field + "\"]")
                .findValuesAsText(field);
    }

    /** How many of the site's rows have the text, either as text or within binary data. */
    private long rowsContaining(String text) throws SQLException {
        String pattern = text + "|" + HexFormat.of().formatHex(text.getBytes(UTF_8));
        long rows = 0;
        for (String table : List.of("fresh_events", "segment_columns", "encoded_columns", "rollups")) {
            rows += ENV.countRows(table, site, "%s::text ~ '%s'".formatted(table, pattern));
        }
        return rows;
    }

    /** How many rollups have the user's hash in a sketch of distinct users. */
    private long sketchesContaining(String user) throws SQLException {
        long hash = Hashing.murmur3_128().hashBytesToLong(user.getBytes(UTF_8));
        return ENV.countRows(
                "rollups", site, "vectors::text ~ '" + HexFormat.of().toHexDigits(hash) + "'");
    }
}
