package io.tidemark.rollup.formats;

import static io.tidemark.rollup.formats.FormatFixtures.texts;
import static io.tidemark.testing.driver.SiteDriver.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.testing.driver.TestEnvironment;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What is stored in format 2 must give the same answers for ever. The comment at the top of {@code format-2.sql} lists
 * its events.
 */
class EncodedFormatTest {
    @AutoClose
    private static final TestEnvironment ENV = TestEnvironment.withoutSchema();

    @BeforeAll
    static void restore() throws SQLException, IOException {
        FormatFixtures.restore(ENV, "format-2.sql", "14");
    }

    @Test
    void engineReadsEveryEncoding() {
        assertThat(ask("""
                "group_by": ["country", "source"], "order_by": "country", "metrics": ["pageviews", "visit_duration"],
                "filters": [{"field": "device", "op": "in", "values": ["mobile"]}]""")).isEqualTo(json("""
                [{"country": "DE", "source": "ads", "pageviews": 1, "visit_duration": 5},
                 {"country": "US", "source": null, "pageviews": 2, "visit_duration": 1}]"""));
    }

    @Test
    void viewsReadEveryEncoding() throws SQLException {
        assertThat(texts(ENV, """
                SELECT concat_ws(' ', (time AT TIME ZONE 'UTC')::time, name, page, visitor, country, device, source, props)
                FROM events WHERE site_id = 77 ORDER BY time"""))
                .containsExactly(
                        "10:00:00 pageview / 11 DE mobile ads {}",
                        "10:00:05 signup / 11 DE mobile {\"plan\": \"pro\"}",
                        "11:00:00 pageview /café 22 US mobile {}",
                        "11:00:01 pageview /café 22 US mobile {\"plan\": \"free\"}",
                        "12:00:00 request /api {}");
    }

    @Test
    void prunedRollupIsWorkedOutFromTheEvents() throws SQLException {
        assertThat(ask("\"group_by\": [\"page\"], \"order_by\": \"page\", \"metrics\": [\"events\"]"))
                .isEqualTo(json("""
                [{"page": "/", "events": 2}, {"page": "/api", "events": 1}, {"page": "/café", "events": 2}]"""));
        assertThat(texts(ENV, """
                SELECT concat_ws(' ', value, events, pageviews, visits, visit_ms) FROM rollup_counts WHERE site = 'fixture'"""))
                .containsExactlyInAnyOrder("5 3 2 6000", "/ 2 1 1 5000", "/api 1 0 0 0", "/café 2 2 1 1000");
    }

    private static JsonNode ask(String query) {
        return WorkerDriver.existing(ENV, "fixture")
                .ask("{\"from\": \"2026-01-31\", \"to\": \"2026-01-31\", " + query + "}")
                .get("rows");
    }
}
