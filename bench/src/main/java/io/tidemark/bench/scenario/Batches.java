package io.tidemark.bench.scenario;

import io.tidemark.bench.client.Site;
import io.tidemark.bench.peer.Column;
import io.tidemark.bench.peer.Postgres;
import io.tidemark.bench.report.Figure;
import io.tidemark.bench.traffic.Bodies;
import io.tidemark.bench.traffic.Hit;
import io.tidemark.bench.traffic.Ndjson;
import io.tidemark.bench.traffic.WebTraffic;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Batches of 1,000, from HTTP to queryable, against a committed {@code COPY} of each into one indexed table. */
final class Batches {
    private static final int CONNECTIONS = 4;
    /** Enough that the worker has to merge segments while they come. */
    private static final int EVENTS = 1_500_000;

    private Batches() {}

    static void run(Bench bench, Consumer<Figure> report) throws Exception {
        WebTraffic traffic = bench.lastHour(bench.size(EVENTS));
        var plain = new Feed(render(traffic, Ndjson::plain), traffic.events(), CONNECTIONS, Site::events);
        var withIds = new Feed(render(traffic, Ndjson::withId), traffic.events(), CONNECTIONS, Site::events);
        List<byte[]> copies = render(traffic, hit -> Postgres.line(Column.HITS_AS_SENT, hit));
        List<Double> rates = Feed.race(
                bench,
                List.of(
                        () -> plain.rate(bench),
                        () -> withIds.rate(bench),
                        () -> plain.rateOfPostgres(bench, copies, Postgres::copy)));
        String peer = "PostgreSQL COPY";
        report.accept(Figure.rates("Batches of 1,000", "events/s", rates.get(0), peer, rates.get(2), 0.5));
        report.accept(
                Figure.rates("Batches of 1,000, with ids", "events/s", rates.get(1), peer, rates.get(2), 1 / 3.0));
    }

    private static List<byte[]> render(WebTraffic traffic, Function<Hit, String> line) {
        return Bodies.ofLines(traffic.byTime().map(line), 1_000).toList();
    }
}
