package io.tidemark.faults.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.faults.client.DeploymentClient;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A site with a history that no load changes, so that its answers must stay the same however it is stored. */
public final class ArchivedSite {
    public static final String ID = "archive";

    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
    private static final int DAYS = 12;
    private static final int EVENTS_PER_DAY = 1_000;
    private static final int VISITORS = 200;
    private static final int EVENT_GAP_MILLIS = 80_000;

    /** Between them, these read every kind of column, and every kind of measure that rollups hold. */
    private static final List<String> QUERIES = List.of("""
            "metrics": ["events", "visitors", "visits", "bounces", "visit_duration", "users"], "interval": "month"
            """, """
            "metrics": ["pageviews", "visitors", "bounces"], "interval": "day", "group_by": ["country"]
            """, """
            "metrics": ["events", "sum(duration_ms)", "max(duration_ms)", "p95(duration_ms)"], "interval": "hour"
            """, """
            "metrics": ["visits"], "group_by": ["entry_page", "source"]
            """, """
            "metrics": ["events", "visitors"], "group_by": ["page", "props.plan"],
            "filters": [{"field": "country", "op": "in", "values": ["DE"]}]
            """);

    private final DeploymentClient api;
    private final LocalDate firstDay;

    /** Creates the site, and sends its history: some days on either side of the end of a month that is long over. */
    public ArchivedSite(DeploymentClient api) {
        this.api = api;
        this.firstDay = LocalDate.now(ZONE).minusMonths(2).withDayOfMonth(1).minusDays(DAYS / 2);
        api.createSite(ID, ZONE);
        sendHistory();
    }

    /** The ids make every event a repeat the second time. */
    public void sendHistory() {
        String events = IntStream.range(0, DAYS).mapToObj(this::eventsOf).collect(Collectors.joining());
        int accepted = api.sendEvents(ID, events).require().path("accepted").asInt();
        if (accepted != DAYS * EVENTS_PER_DAY) {
            throw new IllegalStateException("Ingest accepted only %d events of the history".formatted(accepted));
        }
    }

    /** Sends an event of today, which {@link #answersOf} does not cover. */
    public void sendNewId() {
        api.sendEvents(ID, "{\"id\":\"new\"}").require();
    }

    public LocalDate middleDay() {
        return firstDay.plusDays(DAYS / 2);
    }

    /** It is older than any late event of the load. */
    public LocalDate lastDay() {
        return firstDay.plusDays(DAYS - 1);
    }

    /** The rows of each query, with and without caches and rollups. */
    public Map<String, JsonNode> answersOf(DeploymentClient replica) {
        Map<String, JsonNode> answers = new LinkedHashMap<>();
        LocalDate from = firstDay.withDayOfMonth(1);
        for (String clauses : QUERIES) {
            for (String bypass : Audit.BYPASSES) {
                String query = "{\"from\": \"%s\", \"to\": \"%s\", %s, \"bypass\": [%s]}"
                        .formatted(from, from.plusMonths(2).minusDays(1), clauses.strip(), bypass);
                JsonNode rows = replica.post(ID, "query", query).require().path("rows");
                if (rows.isEmpty()) {
                    throw new IllegalStateException("No rows answer " + query);
                }
                answers.put(query, rows);
            }
        }
        return answers;
    }

    private String eventsOf(int day) {
        Random random = new Random(day);
        long start = firstDay.plusDays(day).atStartOfDay(ZONE).toInstant().toEpochMilli();
        StringBuilder lines = new StringBuilder();
        for (int event = 0; event < EVENTS_PER_DAY; event++) {
            // Neighbouring events often share a visitor, which makes visits of several events.
            int visitor = (event / 4 + random.nextInt(3)) % VISITORS;
            lines.append("""
                    {"id":"%d-%d","time":%d,"visitor":"v%d","user":"u%d","url":"/%d","referrer":"https://r%d.example/",\
                    "country":"%s","duration_ms":%d,"props":{%s}}
                    """.formatted(
                            day,
                            event,
                            start + (long) event * EVENT_GAP_MILLIS,
                            visitor,
                            visitor + day,
                            random.nextInt(20),
                            random.nextInt(4),
                            visitor % 3 == 0 ? "DE" : "FR",
                            random.nextInt(2_000),
                            // A field that few events have is stored in another way.
                            random.nextInt(10) == 0 ? "\"plan\":" + random.nextInt(3) : ""));
        }
        return lines.toString();
    }
}
