package io.tidemark.integration.lifecycle;

import static io.tidemark.integration.harness.TestSite.asAdmin;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.tidemark.integration.harness.TestSite;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Erasing events and deleting sites through the API, with all three services running. */
@QuarkusTest
class ErasureApiTest {
    private static final String ALICES_EVENTS = """
            "period": "all", "filters": [{"field": "user", "op": "in", "values": ["alice"]}]""";

    /** Alice is in a compacted day, in that day's rollups, and in today's fresh rows. Bob is in both days too. */
    private static TestSite siteWithAlice() {
        return TestSite.create(Map.of("rollup_dimensions", List.of("user"), "retention", Map.of("minute_days", 36_500)))
                .send(Collections.nCopies(300, Map.of("time", "2025-06-10T10:00:00Z", "user", "bob", "url", "/")))
                .send(
                        "{\"id\": \"a1\", \"time\": \"2025-06-10T11:00:00Z\", \"user\": \"alice\", \"url\": \"/alice\"}",
                        "{\"user\": \"alice\", \"props\": {\"alice_said\": \"hello\"}}",
                        "{\"user\": \"bob\", \"ip\": \"192.0.2.1\"}")
                .awaitSettled();
    }

    @Test
    void erasedEventsLeaveNoTraceInAnyTableAndTheOthersStay() throws SQLException {
        TestSite site = siteWithAlice();
        long id = DatabaseInspector.idOf(site);
        assertThat(DatabaseInspector.holding(id, "alice"))
                .containsExactlyInAnyOrder("encoded_columns", "fresh_events", "rollups");

        assertThat(erase(site, ALICES_EVENTS)).isEqualTo(2);
        assertThat(DatabaseInspector.holding(id, "alice")).isEmpty();
        assertThat(site.total("events")).isEqualTo(301);

        // A sender's retry does not bring it back.
        site.send("{\"id\": \"a1\", \"time\": \"2025-06-10T11:00:00Z\", \"user\": \"alice\"}")
                .awaitSettled();
        assertThat(DatabaseInspector.holding(id, "alice")).isEmpty();
        assertThat(DatabaseInspector.grains(id)).containsExactly("day", "hour", "minute", "month");
        assertThat(site.total("events")).isEqualTo(301);
        assertThat(site.total("users")).isEqualTo(1);
    }

    @Test
    void dryRunCountsAndChangesNothing() {
        TestSite site = siteWithAlice();
        assertThat(erase(site, ALICES_EVENTS + ", \"dry_run\": true")).isEqualTo(2);
        assertThat(site.total("events")).isEqualTo(303);
    }

    @Test
    void erasureReachesEventsThatWereJustAccepted() {
        TestSite site = TestSite.create().send("{\"user\": \"alice\"}");
        assertThat(erase(site, ALICES_EVENTS)).isEqualTo(1);
        assertThat(site.awaitSettled().total("events")).isZero();
    }

    @Test
    void dayWhoseOnlyEventIsErasedIsZeroEverywhereCachesIncluded() {
        TestSite site = TestSite.create()
                .send("{\"time\": \"2025-06-10T10:00:00Z\", \"user\": \"alice\", \"url\": \"/\"}")
                .awaitSettled();
        assertThat(totalsByEveryPath(site)).containsOnly(1);

        assertThat(erase(site, "\"from\": \"2025-06-10\", \"to\": \"2025-06-10\""))
                .isEqualTo(1);
        assertThat(totalsByEveryPath(site)).containsOnly(0);
        assertThat(totalsByEveryPath(site.awaitSettled())).containsOnly(0);
        assertThat(site.status().getLong("events")).isZero();
    }

    private static List<Object> totalsByEveryPath(TestSite site) {
        return Stream.of(List.of(), List.of("cache"), List.of("rollups"))
                .map(bypass -> Map.of(
                        "from",
                        "2025-06-01",
                        "to",
                        "2025-06-30",
                        "metrics",
                        List.of("events", "visitors", "users"),
                        "bypass",
                        bypass))
                .flatMap(query -> site.rows(query).get(0).values().stream())
                .toList();
    }

    @Test
    void deletingASiteLeavesNoRowAndFreesItsId() throws SQLException {
        TestSite site = siteWithAlice();
        TestSite neighbour = TestSite.create().send("{}").awaitSettled();
        long id = DatabaseInspector.idOf(site);
        assertThat(DatabaseInspector.of(id)).contains("segments", "fresh_events", "rollups", "months", "id_tail");

        site.send("{\"user\": \"on its way\"}");
        asAdmin().delete(site.path("")).then().statusCode(204);

        assertThat(TestSite.create(Map.of("id", site.id())).awaitSettled().total("events"))
                .isZero();
        assertThat(DatabaseInspector.of(id)).isEmpty();
        assertThat(neighbour.total("events")).isEqualTo(1);
    }

    private static int erase(TestSite site, String request) {
        return asAdmin()
                .body("{" + request + "}")
                .post(site.path("/erase"))
                .then()
                .statusCode(200)
                .extract()
                .path("erased");
    }
}
