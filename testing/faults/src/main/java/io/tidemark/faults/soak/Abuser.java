package io.tidemark.faults.soak;

import static io.tidemark.faults.soak.AbusedSites.ANCIENT;
import static io.tidemark.faults.soak.AbusedSites.BULK;
import static io.tidemark.faults.soak.AbusedSites.CATALOGUE;
import static io.tidemark.faults.soak.AbusedSites.DAY;
import static io.tidemark.faults.soak.AbusedSites.EMPTY;
import static io.tidemark.faults.soak.AbusedSites.HOURLY;
import static io.tidemark.faults.soak.AbusedSites.TRACKED;
import static io.tidemark.faults.soak.AbusedSites.lines;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tidemark.faults.client.DeploymentClient;
import io.tidemark.faults.client.DeploymentClient.Reply;
import io.tidemark.faults.cluster.Deployment;
import io.tidemark.faults.cluster.Wait;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Commits each {@link Abuse} against the {@link AbusedSites}, mostly without a key, and throws at a wrong answer. */
public final class Abuser {
    private static final Set<Integer> BUSY = Set.of(429, 503, 504);
    private static final String TOP_PAGES =
            "\"period\": \"all\", \"metrics\": [\"visitors\"], \"group_by\": [\"page\"]";
    private static final String BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0";

    private final URI url;
    private final DeploymentClient owner;
    private final DeploymentClient stranger;
    private final Random random;
    private final boolean isAlone;

    /** Unless {@code isAlone}, other abuses run at the same time, so "busy" is a right answer to any request too. */
    public Abuser(URI url, long seed, boolean isAlone) {
        this.url = url;
        this.owner = new DeploymentClient(url);
        this.stranger = DeploymentClient.withoutKey(url);
        this.random = new Random(seed);
        this.isAlone = isAlone;
    }

    void askForTopOfManyPages() {
        for (DeploymentClient viewer : List.of(stranger, owner, owner)) {
            long late = System.currentTimeMillis() - random.nextLong(60 * DAY);
            expect(owner.sendEvents(CATALOGUE, AbusedSites.pageview(late, 0, AbusedSites.path(0))), 202);
            Reply top = ask(viewer, CATALOGUE, TOP_PAGES);
            if (expect(top, 200, 422) && top.isOk()) {
                check(top.json().path("total_groups").asInt() == AbusedSites.PAGES, "The pages are miscounted");
            }
            Wait.millis(2_000);
        }
    }

    /** A key holder's small query must get through the crowd. */
    void askHeavyQueriesAtOnce() {
        String heavy =
                "\"period\": \"%dd\", \"metrics\": [\"visitors\", \"distinct(page)\"], \"group_by\": [\"entry_page\"]";
        inParallel(120, n -> {
            if (n % 30 == 29) {
                expect(ask(owner, HOURLY, TOP_PAGES), 200);
            } else {
                expect(ask(stranger, CATALOGUE, heavy.formatted(n % 60 + 1)), 200, 422, 429, 503, 504);
            }
        });
    }

    void neverReadAnswers() {
        String query = "{\"period\": \"300d\", \"interval\": \"minute\", \"metrics\": [\"events\", \"pageviews\"]}";
        neverRead(25, StalledConnections.post("/api/v1/sites/" + EMPTY + "/query", query.length(), query));
    }

    /** The server may cut these off before it has sent a byte. That looks like a refusal, so its own count decides. */
    void pipelineWithoutReading() {
        String requests = StalledConnections.get("/q/openapi", "").repeat(1_000);
        String metric = "tidemark_http_cut_off_total";
        double before = isAlone ? owner.metric(metric) : 0;
        try (var rude = new StalledConnections(url, 25, requests)) {
            expectOwnerIsServed();
            rude.awaitRefusedOrCutOff();
        }
        check(!isAlone || owner.metric(metric) > before, "No connection was cut off");
    }

    void neverReadExport() {
        String key = "Authorization: Bearer " + Deployment.ADMIN_TOKEN + "\r\n";
        neverRead(2, StalledConnections.get("/api/v1/sites/" + CATALOGUE + "/export", key));
    }

    private void neverRead(int clients, String requests) {
        try (var rude = new StalledConnections(url, clients, requests)) {
            expectOwnerIsServed();
            check(rude.awaitRefusedOrCutOff() > 0 || !isAlone, "No answer was begun, so none could be cut off");
        }
    }

    /** Starts more uploads than the server has threads, and than ingest's memory holds. */
    @SuppressWarnings("try") // The connections do their work by being open.
    void neverFinishBodies() {
        String beacon = StalledConnections.post("/api/event", 60_000, " ".repeat(50_000));
        try (var queries = new StalledConnections(
                        url, 450, StalledConnections.post("/api/v1/sites/" + EMPTY + "/query", 100, "{"));
                var beacons = new StalledConnections(url, 2_500, beacon)) {
            expectOwnerIsServed();
            expect(sendBeacon(random.nextInt(60_000), "/"), 202);
        }
    }

    /** Sends unfinished headers that would take twice the heap once parsed. */
    @SuppressWarnings("try") // The connections do their work by being open.
    void neverFinishHeaders() {
        try (var rude = new StalledConnections(url, 1_000, "GET / HTTP/1.1\r\n" + "a:\r\n".repeat(9_000))) {
            expectOwnerIsServed();
        }
    }

    /** Opens more connections than the server accepts. */
    @SuppressWarnings("try") // The connections do their work by being open.
    void neverUseConnections() {
        try (var rude = new StalledConnections(url, 10_500, "")) {
            expect(ask(new DeploymentClient(url), HOURLY, TOP_PAGES), 200);
        }
    }

    /** Sends made-up HTTP methods. Each would stay in memory for ever if it became a metric's label. */
    void inventMethods() {
        for (int n = 0; n < 200; n++) {
            stranger.send(stranger.request(EMPTY, "query")
                    .method("INVENTED" + random.nextInt(1 << 30), BodyPublishers.noBody()));
        }
        Reply metrics = owner.send(owner.request("/q/metrics"));
        expect(metrics, 200);
        check(!metrics.body().contains("INVENTED"), "The metrics name invented methods");
    }

    private void expectOwnerIsServed() {
        expect(owner.sendEvents(BULK, lines(2_000, n -> "{\"note\": \"" + "x".repeat(100) + "\"}")), 202);
        expect(ask(owner, HOURLY, TOP_PAGES), 200);
    }

    void sendLargeJsonTrees() {
        String tree = "\"filters\": [" + String.join(",", nCopies(340_000, "{}")) + "]";
        inParallel(40, n -> expect(ask(stranger, EMPTY, tree), 400, 429, 503));
    }

    void askForMillionsOfFragments() {
        String queries = hundredQueries(n -> """
                {"period": "35d", "metrics": ["events"], "group_by": ["goal"], "compare": "previous",
                 "filters": [{"field": "name", "op": "not_in", "values": ["%d"]}]}""".formatted(n));
        expect(stranger.post(HOURLY, "queries", queries), 422);
    }

    void askWithCaseFoldingRegex() {
        expect(ask(stranger, HOURLY, byRegexes(List.of("(?i)[\\x{80}-\\x{ffff}]"))), 200, 400);
    }

    void askWithHugeRegexes() {
        expect(ask(stranger, HOURLY, byRegexes(List.of("a{1000}\\Q\\E{1000}\\Q\\E{1000}"))), 400);
        String queries = hundredQueries(query -> "{"
                + byRegexes(IntStream.range(0, 100)
                        .mapToObj(n -> "a{1000}".repeat(9) + query + "-" + n)
                        .toList())
                + "}");
        expect(stranger.post(HOURLY, "queries", queries), 400);
    }

    void abandonSlowQuery() {
        String slow = byRegexes(IntStream.range(0, 100)
                .mapToObj(n -> "(\\w+)+[g-z]" + random.nextInt())
                .toList());
        var request = stranger.request(CATALOGUE, "query").POST(BodyPublishers.ofString("{" + slow + "}"));
        expect(stranger.send(request.timeout(Duration.ofSeconds(2))), 0);
    }

    void askForYearsByMinute() {
        Reply reply = ask(
                stranger,
                EMPTY,
                "\"period\": \"600d\", \"interval\": \"minute\", \"metrics\": [\"events\", \"pageviews\"]");
        if (expect(reply, 200)) {
            long rows = reply.body().chars().filter(c -> c == '{').count();
            check(rows > 599 * 1_440 && reply.body().endsWith("}}"), "The answer has only " + rows + " rows");
        }
    }

    void sendLongPaths() {
        int first = random.nextInt(60_000);
        String padding = "x".repeat(60_000);
        inParallel(
                4,
                thread -> IntStream.range(thread * 600, thread * 600 + 600)
                        .forEach(n -> expect(sendBeacon(first + n / 100, "/long/" + n + padding), 202)));
        String theirs =
                "\"period\": \"2d\", \"filters\": [{\"field\": \"page\", \"op\": \"glob\", \"values\": [\"/long/*\"]}]";
        if (isAlone) {
            owner.awaitSettled(TRACKED);
        }
        Reply visitors = ask(stranger, TRACKED, theirs + ", \"metrics\": [\"visitors\", \"events\"]");
        Reply top = ask(stranger, TRACKED, theirs + ", \"metrics\": [\"events\"], \"group_by\": [\"page\"]");
        Reply erased = owner.post(TRACKED, "erase", "{" + theirs + "}");
        if (expect(visitors, 200) && expect(top, 200) && expect(erased, 200) && isAlone) {
            check(visitors.json().at("/rows/0/events").asInt() == 2_400, visitors.body());
            check(top.json().path("total_groups").asInt() == 2_400, "The long pages are miscounted");
            check(erased.json().path("erased").asInt() == 2_400, erased.body());
        }
    }

    private Reply sendBeacon(int address, String path) {
        String beacon =
                "{\"n\": \"pageview\", \"d\": \"%s\", \"u\": \"https://shop.example%s\"}".formatted(TRACKED, path);
        return stranger.send(stranger.request("/api/event")
                .header("User-Agent", BROWSER)
                .header("X-Forwarded-For", "198.19." + (address >> 8) + "." + (address & 255))
                .POST(BodyPublishers.ofString(beacon)));
    }

    void sendLargeEvents() {
        expect(owner.sendEvents(BULK, lines(300, n -> "{\"note\": \"" + noise(8_000) + "\"}")), 202);
        inParallel(
                3,
                thread -> expect(
                        owner.sendEvents(
                                BULK, lines(5, n -> "{\"visitor\": \"one\", \"note\": \"" + noise(1_000_000) + "\"}")),
                        202,
                        429));
        expect(ask(owner, BULK, "\"period\": \"all\", \"metrics\": [\"visits\"]"), 200);
        expect(
                ask(owner, BULK, "\"period\": \"all\", \"metrics\": [\"events\"], \"group_by\": [\"props.note\"]"),
                200,
                422);
    }

    void sendEventsOnManyDays() {
        long newest = System.currentTimeMillis() - random.nextInt(10_500) * DAY;
        expect(
                owner.sendEvents(
                        ANCIENT, lines(isAlone ? 100 : 500, n -> AbusedSites.pageview(newest - n * DAY, n, "/"))),
                202);
        expect(ask(stranger, ANCIENT, TOP_PAGES), 200);
    }

    private String noise(int length) {
        byte[] bytes = new byte[length * 3 / 4];
        random.nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    private static String byRegexes(List<String> regexes) {
        String values =
                regexes.stream().map(regex -> new TextNode(regex).toString()).collect(joining(","));
        return """
                "period": "7d", "metrics": ["events"], "filters": [{"field": "page", "op": "regex", "values": [%s]}]""".formatted(values);
    }

    private static String hundredQueries(IntFunction<String> each) {
        return IntStream.range(0, 100).mapToObj(each).collect(joining(",", "{\"queries\": [", "]}"));
    }

    private static Reply ask(DeploymentClient caller, String site, String members) {
        return caller.post(site, "query", "{" + members + "}");
    }

    /** Returns whether the reply has one of these statuses, and throws unless being busy excuses it. */
    private boolean expect(Reply reply, int... statuses) {
        boolean isExpected = IntStream.of(statuses).anyMatch(status -> status == reply.status());
        // A request without a key may be cut off to make room for others, but must never be left hanging.
        boolean wasCutOff =
                !reply.hadKey() && reply.status() == 0 && !reply.body().contains("Timeout");
        check(
                isExpected || (!isAlone && (wasCutOff || BUSY.contains(reply.status()))),
                "Tidemark answered %d %.300s".formatted(reply.status(), reply.body()));
        return isExpected;
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    private static void inParallel(int threads, IntConsumer task) {
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(
                                n -> CompletableFuture.runAsync(() -> task.accept(n), work -> new Thread(work).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
