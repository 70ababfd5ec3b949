package io.tidemark.bench.scenario.ingest;

import io.tidemark.bench.client.SiteClient;
import io.tidemark.bench.fixture.BenchContext;
import io.tidemark.bench.fixture.IngestLoad;
import io.tidemark.bench.peer.Column;
import io.tidemark.bench.peer.PostgresPeer;
import io.tidemark.bench.report.Figure;
import io.tidemark.bench.traffic.BodyIterator;
import io.tidemark.bench.traffic.Ndjson;
import io.tidemark.bench.traffic.WebEvent;
import io.tidemark.bench.traffic.WebTraffic;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Measures ingest in batches of 1,000 events, from HTTP until they can be queried. The peer commits a {@code COPY} of
 * each batch into one indexed table.
 */
public final class BatchIngestScenario {
    private static final int CONNECTIONS = 4;
    /** Enough that the worker has to compact segments while events are still arriving. */
    private static final int EVENTS = 1_500_000;

    private static final String PEER = "PostgreSQL COPY";

    private BatchIngestScenario() {}

    public static void run(BenchContext bench, Consumer<Figure> report) throws Exception {
        WebTraffic traffic = bench.lastHour(bench.size(EVENTS));
        IngestLoad plain = load(traffic, Ndjson::plain);
        IngestLoad withIds = load(traffic, Ndjson::withId);
        List<byte[]> copies = copies(traffic);
        List<Double> rates = IngestLoad.compare(
                bench,
                List.of(
                        () -> plain.rate(bench),
                        () -> withIds.rate(bench),
                        () -> IngestLoad.rateOfPostgres(bench, copies, CONNECTIONS, PostgresPeer::copy)));
        report.accept(Figure.rates("Batches of 1,000", "events/s", rates.get(0), PEER, rates.get(2), 1));
        report.accept(Figure.rates("Batches of 1,000, with ids", "events/s", rates.get(1), PEER, rates.get(2), 0.8));
    }

    /** Sends batches with ids to a site that has to remember more earlier ids than its heap could hold. */
    public static void runAfterManyIds(BenchContext bench, Consumer<Figure> report) throws Exception {
        // Six days, because Tidemark forgets an id after seven.
        ZonedDateTime now = ZonedDateTime.now(bench.eveningZone());
        WebTraffic earlier = bench.traffic(bench.scaled(50_000_000), now.minusDays(6), now);
        String work =
                "Batches of 1,000, with ids, after %s ids, in a 512m heap".formatted(Figure.number(earlier.events()));
        bench.withHeap("512m", () -> {
            SiteClient site = bench.newSite();
            site.load(site.events(), batches(earlier, Ndjson::withId), CONNECTIONS);
            // The first batch is sent twice, and counts once only if the oldest ids are still remembered.
            site.send(batches(earlier, Ndjson::withId).next());
            site.awaitSettled();
            site.expectCount(earlier.events());
            bench.awaitIdle(Duration.ofMinutes(1));

            WebTraffic traffic = bench.lastHour(bench.scaled(EVENTS));
            List<byte[]> copies = copies(traffic);
            List<Double> rates = IngestLoad.compare(
                    bench,
                    List.of(
                            () -> rateWithNewIds(bench, site, traffic),
                            () -> IngestLoad.rateOfPostgres(bench, copies, CONNECTIONS, PostgresPeer::copy)));
            report.accept(Figure.rates(work, "events/s", rates.get(0), PEER, rates.get(1), 0.8));
        });
    }

    /** The site's events have used one id each, so their count is the number of the first unused id. */
    private static double rateWithNewIds(BenchContext bench, SiteClient site, WebTraffic traffic) throws Exception {
        int stored = Math.toIntExact(site.count());
        return load(traffic, event -> Ndjson.withId(event, stored)).rate(bench, site, stored);
    }

    private static IngestLoad load(WebTraffic traffic, Function<WebEvent, String> line) {
        return new IngestLoad(batches(traffic, line).toList(), traffic.events(), CONNECTIONS, SiteClient::events);
    }

    private static List<byte[]> copies(WebTraffic traffic) {
        return batches(traffic, event -> PostgresPeer.line(Column.WEB_EVENTS_AS_SENT, event))
                .toList();
    }

    private static BodyIterator<String> batches(WebTraffic traffic, Function<WebEvent, String> line) {
        return BodyIterator.ofLines(traffic.byTime().map(line), 1_000);
    }
}
