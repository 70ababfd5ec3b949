package io.tidemark.engine.answer;

import static io.tidemark.engine.scan.table.TestTables.event;
import static io.tidemark.engine.testing.InMemorySite.eventsScanned;
import static io.tidemark.engine.testing.InMemorySite.lines;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.testing.InMemorySite;
import io.tidemark.engine.testing.SampleEvents;
import io.tidemark.model.event.Event;
import io.tidemark.storage.catalog.SupersededException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranking a part of the values at a time gives the same answers as ranking all at once. */
class PartitionedRankingTest {
    private static final int EVENTS = 60_000;
    private static final String RANGE = "'from': '2026-03-01', 'to': '2026-03-05'";
    private static final List<String> PAGES = new ArrayList<>();
    private static final List<Event> TRAFFIC = traffic();
    private static final InMemorySite AT_ONCE = load();
    private static final InMemorySite PARTITIONED = load();

    @BeforeAll
    static void markFields() {
        PARTITIONED.markLarge("page");
        PARTITIONED.markLarge("props.absent");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'metrics': ['visitors', 'pageviews'], 'group_by': ['page'], 'limit': 10",
                "'metrics': ['events'], 'group_by': ['page'], 'limit': 50, 'offset': 700",
                "'metrics': ['events'], 'group_by': ['entry_page'], 'limit': 20",
                "'metrics': ['visits', 'bounce_rate'], 'group_by': ['exit_page'], 'compare': 'previous'",
                "'metrics': ['avg(duration_ms)'], 'group_by': ['page'], 'limit': 10",
                "'metrics': ['visitors'], 'group_by': ['country', 'page'], 'limit': 10",
                "'metrics': ['visitors'], 'group_by': ['page'], 'interval': 'day', 'limit': 3",
                "'metrics': ['events'], 'group_by': ['page'], 'order_by': '-page'",
                "'metrics': ['events'], 'group_by': ['page'], 'order_by': 'events'",
                "'metrics': ['events'], 'group_by': ['page'], 'filters': [{'field': 'page', 'op': 'glob', 'values': ['*7']}]",
                "'metrics': ['events'], 'group_by': ['page'], 'filters': [{'field': 'country', 'op': 'in', 'values': ['XX']}]",
                "'metrics': ['events'], 'group_by': ['props.absent']"
            })
    void answersAgree(String members) {
        String query = "{" + RANGE + ", " + members + "}";

        JsonNode partitioned = PARTITIONED.ask(query);

        JsonNode atOnce = AT_ONCE.ask(query);
        for (String member : List.of("rows", "compared_rows", "total_groups")) {
            assertThat(partitioned.get(member)).as(member).isEqualTo(atOnce.get(member));
        }
        assertThat(eventsScanned(partitioned)).isGreaterThan(EVENTS);
    }

    @Test
    void queryThatRunsOutOfMemoryIsAnsweredOnItsNextAttemptAndStopsEarly() {
        InMemorySite site = load();
        String query = "{" + RANGE + ", 'metrics': ['events'], 'group_by': ['page'], 'limit': 5}";
        Map<String, Long> eventsByPage = PAGES.stream().collect(groupingBy(page -> page, counting()));

        assertThatThrownBy(() -> askInLittleMemory(site, query)).isInstanceOf(SupersededException.class);
        JsonNode answer = askInLittleMemory(site, query);

        assertThat(lines(answer.get("rows")))
                .isEqualTo(eventsByPage.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(reverseOrder()))
                        .limit(5)
                        .map(page -> (page.getKey().isEmpty() ? "null" : page.getKey()) + " " + page.getValue())
                        .toList());
        assertThat(answer.get("total_groups").asInt()).isEqualTo(eventsByPage.size());
        // One scan for the bounds, one for the best partitions, and one for the candidates.
        assertThat(eventsScanned(answer)).isEqualTo(3L * EVENTS);
    }

    private static JsonNode askInLittleMemory(InMemorySite site, String query) {
        try (SiteSnapshot snapshot = site.open(12 << 20)) {
            return site.ask(snapshot, query);
        }
    }

    /** In two runs, so that visitors have to be merged. */
    private static InMemorySite load() {
        return new InMemorySite().load(TRAFFIC.subList(0, EVENTS / 2)).load(TRAFFIC.subList(EVENTS / 2, EVENTS));
    }

    /** Half of the events have a long path of their own. The others share a few, or have none. */
    private static List<Event> traffic() {
        Random random = new Random(1);
        long start = SampleEvents.millis("2026-03-01T00:00");
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < EVENTS; i++) {
            long popular = Math.round(Math.pow(500, random.nextDouble()));
            String page = i % 2 == 0 ? "/" + "x".repeat(300) + i : popular == 3 ? "" : "/" + popular;
            Event event = event(
                    0,
                    1 + random.nextLong(4_000) * (Long.MAX_VALUE / 4_000),
                    "page",
                    page,
                    "country",
                    random.nextBoolean() ? "DE" : "FR",
                    "duration_ms",
                    Integer.toString(random.nextInt(1_000)));
            event.time = start + random.nextLong(5 * 86_400_000L);
            events.add(event);
            PAGES.add(page);
        }
        return events;
    }
}
