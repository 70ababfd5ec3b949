package io.tidemark.bench.scenario;

import io.tidemark.bench.fixture.BenchContext;
import io.tidemark.bench.fixture.WebsiteDataset;
import io.tidemark.bench.measure.Timed;
import io.tidemark.bench.measure.Timer.Times;
import io.tidemark.bench.peer.DuckDbPeer;
import io.tidemark.bench.query.Dashboard;
import io.tidemark.bench.query.PeerResult;
import io.tidemark.bench.report.Figure;
import io.tidemark.bench.report.Figure.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Times the first two dashboards of a new process in a small heap: the unfiltered view, and then a filtered one. DuckDB
 * opens its file afresh for the same two. The operating system's file cache stays warm for both.
 */
final class ColdStartScenario {
    private static final String HEAP = "384m";
    private static final int MAX_READY_MILLIS = 10_000;

    private ColdStartScenario() {}

    private interface Start {
        double millisUntilReady(String heap) throws Exception;
    }

    /** The site has been viewed before the restart, so its disk cache is filled. */
    static void runAfterRestart(BenchContext bench, Consumer<Figure> report) throws Exception {
        WebsiteDataset website = bench.busyWebsite();
        for (Dashboard view : website.views().subList(0, 2)) {
            website.site().cached("queries", view.json()).send();
        }
        run(bench, bench.server()::restart, 2, report);
    }

    static void runOnNewReplica(BenchContext bench, Consumer<Figure> report) throws Exception {
        run(bench, bench.server()::restartWithoutDiskCache, 0.5, report);
    }

    private static void run(BenchContext bench, Start start, double target, Consumer<Figure> report) throws Exception {
        WebsiteDataset website = bench.busyWebsite();
        Path file = bench.scratch().resolve("website.duckdb");
        if (Files.notExists(file)) {
            website.duckDb().saveTo(file);
        }
        Dashboard unfiltered = website.views().get(0);
        Dashboard filtered = website.views().get(1);

        bench.withHeap(HEAP, () -> {
            List<Double> medians = bench.timer().mediansOfRounds(() -> {
                bench.awaitIdle();
                Timed<DuckDbPeer> opened = Timed.of(() -> DuckDbPeer.open(file));
                Timed<List<PeerResult>> peerFirst;
                Timed<List<PeerResult>> peerSecond;
                try (DuckDbPeer peer = opened.result()) {
                    peerFirst = Timed.of(() -> peer.draw(unfiltered));
                    peerSecond = Timed.of(() -> peer.draw(filtered));
                }
                double ready = start.millisUntilReady(HEAP);
                double first = drawMillis(website, unfiltered, peerFirst.result());
                double second = drawMillis(website, filtered, peerSecond.result());
                return List.of(ready, first, opened.millis() + peerFirst.millis(), second, peerSecond.millis());
            });
            double ready = medians.get(0);
            report.accept(Figure.alone(
                    website.label("From the start until ready, in a " + HEAP + " heap"),
                    Figure.millis(ready),
                    new Target("≤ " + Figure.millis(MAX_READY_MILLIS), ready <= MAX_READY_MILLIS)));
            report.accept(figure(
                    website, "First view: " + unfiltered.name(), new Times(medians.get(1), medians.get(2)), target));
            report.accept(figure(
                    website, "Second view: " + filtered.name(), new Times(medians.get(3), medians.get(4)), target));
        });
    }

    private static double drawMillis(WebsiteDataset website, Dashboard view, List<PeerResult> expected)
            throws Exception {
        return ViewCost.once(website.site().cached("queries", view.json()), view, expected)
                .millis();
    }

    private static Figure figure(WebsiteDataset website, String work, Times times, double target) {
        return Figure.compare(website.label(work), "DuckDB from its file", times, target);
    }
}
