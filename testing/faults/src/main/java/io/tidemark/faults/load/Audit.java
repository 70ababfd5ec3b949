package io.tidemark.faults.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.faults.client.DeploymentClient;
import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compares a Tidemark that has finished its work with the ledger. The export is checked event by event. It also shows which events of
 * unacknowledged requests were stored, and with that the ledger says what every query must answer.
 */
public final class Audit {
    static final List<String> BYPASSES = List.of("", "\"cache\"", "\"cache\", \"rollups\"");

    private final DeploymentClient api;
    private final LoadLedger ledger;
    private long stored;
    private long lost;
    private long doubled;

    /** {@code stored} includes events that were kept although their request failed. */
    public record Result(long acknowledged, long stored, long lost, long doubled, List<String> violations) {
        public boolean isClean() {
            return lost == 0 && doubled == 0 && violations.isEmpty();
        }
    }

    Audit(DeploymentClient api, LoadLedger ledger) {
        this.api = api;
        this.ledger = ledger;
    }

    Result run() throws IOException, InterruptedException {
        for (LoadedSite site : LoadedSite.ALL) {
            api.awaitSettled(site.id());
            Map<GeneratedBatch, BitSet> exported = export(site);
            ExpectedAnswers expected = new ExpectedAnswers(site.zone());
            for (GeneratedBatch batch : ledger.batchesOf(site)) {
                BitSet events = exported.getOrDefault(batch, new BitSet());
                stored += events.cardinality();
                if (ledger.isAcknowledged(batch) && events.cardinality() < batch.size()) {
                    lost += batch.size() - events.cardinality();
                    ledger.report("The export has only %d events of %s".formatted(events.cardinality(), batch));
                }
                events.stream().forEach(event -> expected.add(batch, event));
            }
            BYPASSES.forEach(bypass -> expected.tables().forEach(table -> compare(site, table, bypass)));
            long counted = api.status(site.id()).require().path("events").asLong();
            if (counted != expected.events()) {
                ledger.report("The status of %s has %d events, not %d".formatted(site, counted, expected.events()));
            }
        }
        return new Result(ledger.acknowledgedEvents(), stored, lost, doubled, ledger.violations());
    }

    private Map<GeneratedBatch, BitSet> export(LoadedSite site) throws IOException, InterruptedException {
        Map<GeneratedBatch, BitSet> seen = new HashMap<>();
        try (Stream<String> lines = api.export(site.id())) {
            lines.map(DeploymentClient::parse).forEach(json -> {
                GeneratedBatch batch =
                        ledger.batch(json.path("props").path("batch").asInt());
                int event = json.path("props").path("n").asInt();
                BitSet events = seen.computeIfAbsent(batch, first -> new BitSet());
                if (events.get(event)) {
                    doubled++;
                    ledger.report("The export has a second " + json);
                }
                events.set(event);
                boolean isAsSent = batch.site().equals(site)
                        && event < batch.size()
                        && json.path("page").asText().equals(batch.page(event))
                        && json.path("time")
                                .asText()
                                .equals(Instant.ofEpochMilli(batch.time(event)).toString());
                if (!isAsSent) {
                    ledger.report("The export has " + json + ", which was never sent");
                }
            });
        }
        return seen;
    }

    private void compare(LoadedSite site, ExpectedAnswers.Table table, String bypass) {
        String query = "{\"period\": \"all\", \"metrics\": [\"%s\"], %s, \"bypass\": [%s]}"
                .formatted(table.metric(), table.clause(), bypass);
        Map<String, Long> differences = new HashMap<>(table.rows());
        for (JsonNode row : api.post(site.id(), "query", query).require().path("rows")) {
            differences.merge(table.key().apply(row), -row.path(table.metric()).asLong(), Long::sum);
        }
        differences.values().removeIf(difference -> difference == 0);
        if (!differences.isEmpty()) {
            ledger.report("On %s, %s falls short by %.300s".formatted(site.id(), query, differences));
        }
    }
}
