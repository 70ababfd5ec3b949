package io.tidemark.engine.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.model.json.JsonInput;
import io.tidemark.model.time.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Batches of queries about {@link SyntheticEvents} that use each kind of metric, group and filter. */
public final class WarmUpRequests {
    private static final List<String> FILTERS = List.of(
            "",
            "{'field': 'country', 'op': 'in', 'values': ['2']}, {'field': 'device', 'op': 'in', 'values': ['1']}",
            "{'field': 'device', 'op': 'not_in', 'values': ['1']}",
            "{'field': 'page', 'op': 'glob', 'values': ['/1*']}");

    private static final List<String> BREAKDOWNS = List.of(
            "page",
            "entry_page",
            "exit_page",
            "source",
            "channel",
            "utm_campaign",
            "country",
            "city",
            "utm_term",
            "device",
            "name",
            "props.amount");

    private static final List<String> OTHER_PANELS = List.of(
            "'metrics': ['visitors', 'visits', 'pageviews', 'bounce_rate', 'visit_duration'], 'compare': 'previous'",
            "'metrics': ['visitors', 'pageviews'], 'interval': 'day'",
            "'metrics': ['requests', 'error_rate', 'p95(duration_ms)'], 'interval': 'hour'",
            "'metrics': ['users', 'avg(duration_ms)'], 'group_by': ['name', 'device']");

    private WarmUpRequests() {}

    public static List<JsonNode> over(TimeRange range) {
        return FILTERS.stream().map(filters -> batch(range, filters)).toList();
    }

    private static JsonNode batch(TimeRange range, String filters) {
        Stream<String> breakdowns = BREAKDOWNS.stream()
                .map("'metrics': ['visitors', 'pageviews'], 'group_by': ['%s'], 'limit': 10"::formatted);
        String batch = Stream.concat(OTHER_PANELS.stream(), breakdowns)
                .map(panel -> "{'from': '%s', 'to': '%s', 'filters': [%s], %s}"
                        .formatted(
                                Instant.ofEpochMilli(range.from()), Instant.ofEpochMilli(range.to()), filters, panel))
                .collect(joining(", ", "{'queries': [", "]}"));
        return JsonInput.parse(batch.replace('\'', '"').getBytes(UTF_8));
    }
}
