package io.tidemark.rollup.formats;

import static io.tidemark.testing.driver.SiteDriver.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import io.tidemark.testing.generator.SeededRandom;
import io.tidemark.testing.generator.TrafficGenerator;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.agkn.hll.HLL;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The SQL views decode the stored formats independently of the engine. They must show the events that were sent, and
 * the same numbers as the API.
 */
class SqlViewsTest {
    private static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    private static final WorkerDriver SITE = WorkerDriver.create(ENV, """
            {"timezone": "Asia/Kolkata", "rollup_dimensions": ["props.plan"], "rollup_measures": ["props.amount"]}""");
    private static final String OF_SITE = " WHERE site_id = " + SITE.site().id();
    private static final List<TestEvent> SENT = new ArrayList<>();

    /** The last two days of February are compacted and rolled up. 2 March has one segment and some fresh rows. */
    @BeforeAll
    static void sendEvents() {
        ENV.setTime(NOW);
        TrafficGenerator traffic = new TrafficGenerator(new SeededRandom(3), 2_500);
        SENT.addAll(traffic.between(millis("2026-02-27T03:00:00Z"), millis("2026-02-28T09:00:00Z"), 9_000));
        SENT.add(TestEvent.pageview("2026-02-27T09:00:00Z", Long.MAX_VALUE, "/ÿ\\377\"")
                .with("props.a.\"b", "{\"c\": 1}"));
        SITE.send(SENT);
        SITE.settle();
        for (int count : List.of(400, 30)) {
            List<TestEvent> today =
                    traffic.between(millis("2026-03-02T01:00:00Z"), millis("2026-03-02T03:00:00Z"), count);
            SITE.send(today);
            SENT.addAll(today);
        }
    }

    @Test
    void eventsAreThoseThatWereSent() throws SQLException {
        assertThat(ENV.countRows("fresh_events", SITE)).isPositive();
        List<TestEvent> shown = select("SELECT * FROM events" + OF_SITE).stream()
                .map(SqlViewsTest::event)
                .toList();
        Map<TestEvent, Long> sent =
                countEach(SENT.stream().map(event -> event.withId(0)).toList());
        assertThat(shown).hasSameSizeAs(SENT).allMatch(sent::containsKey);
        assertThat(countEach(shown)).isEqualTo(sent);
    }

    @Test
    void eventPropsHasARowForEachPropOfEachEvent() throws SQLException {
        String unfolded = "(SELECT to_jsonb(events) - 'props' || jsonb_build_object('prop', key, 'value', value)"
                + " FROM events, jsonb_each_text(props)" + OF_SITE + ")";
        String shown = "(SELECT to_jsonb(event_props) FROM event_props" + OF_SITE + ")";
        List<String> expected = texts(unfolded + " ORDER BY 1");
        assertThat(texts(shown + " ORDER BY 1")).isNotEmpty().isEqualTo(expected);
    }

    private static Map<TestEvent, Long> countEach(List<TestEvent> events) {
        return events.stream().collect(Collectors.groupingBy(event -> event, Collectors.counting()));
    }

    private static TestEvent event(ObjectNode row) {
        Map<String, String> fields = new HashMap<>();
        row.get("props").forEachEntry((name, value) -> fields.put("props." + name, value.textValue()));
        row.deepCopy()
                .without(List.of("site", "site_id", "day", "time", "visitor", "props"))
                .forEachEntry((name, value) -> {
                    if (!value.isNull()) {
                        fields.put(name, value.isNumber() ? value.decimalValue().toPlainString() : value.textValue());
                    }
                });
        return new TestEvent(
                millis(row.get("time").asText()), row.get("visitor").asLong(), 0, fields);
    }

    @Test
    void queryAboutOneDayAndFieldDecodesNothingElse() throws SQLException {
        String site = ENV.isCitus() ? OF_SITE : " WHERE site = '" + SITE.site().name() + "'";
        String sql = "SELECT page, count(*) FROM events" + site + " AND day = '2026-03-02' GROUP BY page";
        JsonNode plan = json(texts("EXPLAIN (ANALYZE, FORMAT JSON) " + sql).get(0));
        // Two decoding functions run, once each: for the dictionary and for the codes of a single segment.
        assertThat(plan.findParents("Function Name"))
                .filteredOn(scan -> scan.get("Function Name").asText().startsWith("stored_"))
                .extracting(scan -> scan.get("Actual Loops").asInt())
                .containsExactly(1, 1);
    }

    @ParameterizedTest
    @CsvSource({"minute, region", "hour, ''", "hour, props.plan", "day, entry_page", "day, name", "month, ''"})
    void rollupsAreWhatTheApiFindsInTheRawEvents(String grain, String dimension) throws SQLException {
        boolean hasVisits = grain.equals("day") || grain.equals("month");
        Map<String, String> columns = new HashMap<>(Map.of(
                "events", "events",
                "pageviews", "pageviews",
                "requests", "requests",
                "errors", "status_from_400",
                "avg(props.amount)", "sum / count",
                "min(props.amount)", "min",
                "max(props.amount)", "max",
                "stddev(props.amount)", "sqrt(m2 / count)",
                "p50(props.amount)", "median"));
        if (hasVisits) {
            columns.putAll(Map.of(
                    "visitors",
                    "visitors",
                    "bounces",
                    "bounces",
                    "visit_duration",
                    "visit_ms / 1e3 / nullif(visits, 0)"));
        }
        String chosen = OF_SITE + " AND grain = '%s' AND dimension = '%s'".formatted(grain, dimension);
        List<ObjectNode> shown = select("""
                SELECT time, day, value, complete, users, %2$s
                FROM (SELECT *, coalesce(value, '') AS key FROM rollup_counts %1$s) AS counts
                LEFT JOIN (SELECT time, coalesce(value, '') AS key, count, sum, min, max, m2
                           FROM rollup_moments %1$s AND measure = 'props.amount') AS moments USING (time, key)
                LEFT JOIN (SELECT time, coalesce(value, '') AS key,
                               percentile_disc(0.5) WITHIN GROUP (ORDER BY about) AS median
                           FROM rollup_histograms, generate_series(1, count) %1$s AND measure = 'props.amount'
                           GROUP BY 1, 2) AS medians USING (time, key)""".formatted(
                        chosen,
                        columns.entrySet().stream()
                                .map(column -> column.getValue() + " AS \"" + column.getKey() + '"')
                                .collect(Collectors.joining(", "))));

        Map<List<Object>, JsonNode> expected = fromRawEvents(grain, dimension, columns);
        assertThat(shown).hasSize(expected.size()).isNotEmpty();
        for (JsonNode row : shown) {
            Object time =
                    hasVisits ? row.get("day").asText() : millis(row.get("time").asText());
            JsonNode api = expected.getOrDefault(List.of(time, row.get("value").asText()), json("{}"));
            assertThat(row.get("complete").asBoolean()).isTrue();
            for (String metric : columns.keySet()) {
                // A null becomes -1e9 in the view and 1e9 in the API, so it matches only if both have one.
                assertThat(row.get(metric).asDouble(-1e9))
                        .as("%s of %s", metric, api)
                        .isCloseTo(
                                row.get(metric).isNull() && api.path(metric).isNull()
                                        ? -1e9
                                        : api.path(metric).asDouble(1e9),
                                withinPercentage(1e-7));
            }
            if (dimension.isEmpty() || dimension.equals("name")) {
                assertThat(cardinality(row.get("users")))
                        .isEqualTo(api.get("users").asLong());
            }
        }
    }

    private static Map<List<Object>, JsonNode> fromRawEvents(
            String grain, String dimension, Map<String, String> columns) {
        ObjectNode query = (ObjectNode) json("""
                {"from": "2026-02-27", "to": "2026-02-28", "bypass": ["rollups"], "metrics": ["users"]}""");
        columns.keySet().forEach(query.put("interval", grain).withArrayProperty("metrics")::add);
        if (!dimension.isEmpty()) {
            query.putArray("group_by").add(dimension);
        }
        Map<List<Object>, JsonNode> rows = new HashMap<>();
        for (JsonNode row : SITE.ask(SITE.engine(), query).get("rows")) {
            String time = row.get("time").asText();
            if (row.get("events").asLong() > 0) {
                rows.put(
                        List.of(
                                time.contains("T") ? millis(time) : time,
                                row.path(dimension).asText("null")),
                        row);
            }
        }
        return rows;
    }

    private static long cardinality(JsonNode sketch) {
        return sketch.isNull()
                ? 0
                : HLL.fromBytes(HexFormat.of().parseHex(sketch.asText().substring(2)))
                        .cardinality();
    }

    @Test
    void rollupsFromALateEventOnAreNotComplete() throws SQLException {
        WorkerDriver site = WorkerDriver.create(ENV, "{}");
        site.send(
                TestEvent.pageview("2026-02-01T10:00:00Z", 1, "/"), TestEvent.pageview("2026-02-02T10:00:00Z", 1, "/"));
        site.settle();
        site.send(TestEvent.pageview("2026-02-02T11:00:00Z", 2, "/"));
        assertThat(texts(
                        "SELECT grain || ' ' || day FROM rollup_counts WHERE dimension = '' AND NOT complete AND site = '"
                                + site.site().name() + "'"))
                .containsExactlyInAnyOrder("day 2026-02-02", "month 2026-02-01");
    }

    @Test
    void asNumberGivesNullForTextThatIsNoNumber() throws SQLException {
        assertThat(texts("SELECT as_number(unnest('{007, -.5, 1E+3, 1e999, NaN, 0x1f, many}'::text[]))"))
                .containsExactly("7", "-0.5", "1000", null, null, null, null);
    }

    private static long millis(String time) {
        return OffsetDateTime.parse(time).toInstant().toEpochMilli();
    }

    private static List<ObjectNode> select(String sql) throws SQLException {
        return texts("SELECT to_json(shown) FROM (" + sql + ") AS shown").stream()
                .map(row -> (ObjectNode) json(row))
                .toList();
    }

    private static List<String> texts(String sql) throws SQLException {
        return FormatFixtures.texts(ENV, sql);
    }
}
