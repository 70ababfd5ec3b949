package io.tidemark.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.faults.client.DeploymentClient;
import io.tidemark.faults.client.DeploymentClient.Reply;
import io.tidemark.faults.cluster.Cluster;
import io.tidemark.faults.cluster.Deployment;
import io.tidemark.faults.cluster.Replica;
import io.tidemark.faults.cluster.Service;
import io.tidemark.faults.cluster.Wait;
import io.tidemark.faults.cluster.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Overload, bad input and greedy sites, against one process of each service. Each dies if its 512 MB run out. */
@Tag("slow")
class LimitsTest {
    private static final int MIB = 1 << 20;
    private static final int MAX_POLLS = 3_000;
    private static final int PAGES = 1_000_000;

    /** A finished day, which the worker compacts and rolls up too. */
    private static final String TIME = "\"time\": " + (System.currentTimeMillis() / 86_400_000 - 2) * 86_400_000;

    private static Workspace workspace;
    private static Cluster cluster;
    private static DeploymentClient ingest;
    private static DeploymentClient query;
    private static boolean hasMillionPages;

    @BeforeAll
    static void start() throws IOException {
        workspace = new Workspace("limits");
        cluster = new Cluster(workspace);
        // Longer than any test waits, so that only its client's leaving can end a slow query.
        cluster.set("tidemark.query.timeout", "1h");
        cluster.scaleTo(1);
        ingest = new DeploymentClient(cluster.replicas(Service.INGEST).get(0).url());
        query = new DeploymentClient(cluster.replicas(Service.QUERY).get(0).url());
    }

    @AfterEach
    void everyProcessSurvived() {
        // Or one crash would fail the next tests too.
        cluster.awaitReady();
        assertThat(cluster.replicas())
                .allSatisfy(replica -> assertThat(replica.process().crashes())
                        .as("crashes in %s", replica.process().log())
                        .isZero());
    }

    @AfterAll
    static void stop() {
        workspace.close();
    }

    @Test
    void atThreeTimesItsCapacityIngestRefusesAndThenRecovers() throws InterruptedException {
        String site = newSite("overload");
        int events = 2_000;
        String body = lines(events, n -> "{\"url\": \"/%d\", \"note\": \"%s\"}".formatted(n, "x".repeat(1_000)));
        Queue<Reply> replies = new ConcurrentLinkedQueue<>();
        Runnable send = () -> replies.add(ingest.sendEvents(site, body));
        inParallel(4, 3, send);
        long start = System.nanoTime();
        inParallel(4, 5, send);
        long nanosARequest = (System.nanoTime() - start) / 20;

        ExecutorService senders = Executors.newCachedThreadPool();
        var pace = Executors.newSingleThreadScheduledExecutor();
        var unused = pace.scheduleAtFixedRate(() -> senders.execute(send), 0, nanosARequest / 3, TimeUnit.NANOSECONDS);
        try {
            Wait.until(
                    "ingest refuses",
                    () -> replies.stream().filter(reply -> !reply.isOk()).count() >= 50);
        } finally {
            pace.shutdownNow();
            senders.shutdown();
        }
        assertThat(senders.awaitTermination(5, TimeUnit.MINUTES)).isTrue();

        assertThat(replies).filteredOn(reply -> !reply.isOk()).allSatisfy(reply -> {
            assertThat(reply.status()).as(reply.body()).isIn(429, 503);
            assertThat(reply.hasRetryAfter()).isTrue();
        });
        ingest.sendEvents(site, body).require();
        assertThat(ingest.metric("tidemark_ingest_held_bytes")).isZero();
        long accepted = 1 + replies.stream().filter(Reply::isOk).count();
        long inDoubt = replies.stream().filter(reply -> reply.status() == 503).count();
        assertThat(total(site, "events")).isBetween(accepted * events, (accepted + inDoubt) * events);
    }

    @Test
    void bodiesPastTheLimitAreRefused() throws IOException {
        String site = newSite("bodies");
        assertRefused(ingest.sendEvents(site, " ".repeat(16 * MIB + 1)), 413, "16 MiB");

        var zipped = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(zipped)) {
            byte[] blank = " ".repeat(MIB).getBytes(UTF_8);
            for (int i = 0; i < 600; i++) {
                out.write(blank);
            }
        }
        Reply bomb = ingest.send(ingest.request(site, "events")
                .header("Content-Encoding", "gzip")
                .POST(BodyPublishers.ofByteArray(zipped.toByteArray())));
        assertRefused(bomb, 413, "16 MiB");

        assertRefused(query.post(site, "query", " ".repeat(MIB + 1)), 413, "1 MiB");
        assertRefused(query.post(site, "query", "[".repeat(MIB)), 400, "");
    }

    @Test
    void anEventPastALimitIsRejectedAndItsNeighbourKept() {
        String site = newSite("events");
        Map<String, String> causes = Map.of(
                "1 MiB",
                "{\"note\": \"" + "x".repeat(MIB) + "\"}",
                "5,?000",
                props(5_001, n -> "p" + n),
                "256",
                props(1, n -> "p".repeat(257)),
                "32",
                "{\"props\":".repeat(100_000) + "1" + "}".repeat(100_000));

        causes.forEach((cause, event) -> {
            JsonNode reply = ingest.sendEvents(site, event + "\n{}").require();
            assertThat(reply.path("accepted").asInt()).isOne();
            assertThat(reply.at("/rejected/0/message").asText()).containsPattern(cause);
        });
        assertThat(total(site, "events")).isEqualTo(causes.size());
    }

    @Test
    void queriesPastALimitAreRefused() {
        String site = millionPages();
        String twoYears = "\"from\": \"2020-01-01\", \"to\": \"2021-12-31\", \"interval\": \"minute\"";
        assertRefused(query.post(site, "query", "{\"metrics\": [\"events\"], " + twoYears + "}"), 422, "buckets");
        assertRefused(ask(site, "[\"events\"], \"group_by\": [\"page\"], \"limit\": 100001"), 400, "limit");
        assertRefused(
                ask(site, "[\"events\"], \"group_by\": [\"page\"], \"interval\": \"minute\", \"limit\": 100000"),
                422,
                "rows");
        String sketches = "[\"distinct(page)\", \"p50(duration_ms)\", \"stddev(duration_ms)\", \"users\"]";
        String millionGroups = sketches + ", \"group_by\": [\"page\", \"duration_ms\"]";
        assertRefused(ask(site, millionGroups + ", \"limit\": 100000"), 422, "MB");
        // With a small page, the same groups are ranked a part at a time.
        assertThat(ask(site, millionGroups).json().get("total_groups").asInt()).isEqualTo(PAGES);
    }

    @Test
    void aSmallRequestForMuchMemoryIsRefused() {
        String site = millionPages();
        String minutes = "{\"period\": \"690d\", \"interval\": \"minute\", \"metrics\": [\"events\"]}";
        assertRefused(query.post(site, "queries", hundredQueries(n -> minutes)), 422, "MB");

        // Each condition removes an event, and so needs a list of the rows that remain.
        String filtered = hundredQueries(each -> IntStream.range(0, 100)
                .mapToObj(n -> "{\"field\": \"page\", \"op\": \"not_in\", \"values\": [\"/article/%d\"]}"
                        .formatted(100 * each + n))
                .collect(joining(",", "{\"period\": \"all\", \"metrics\": [\"visitors\"], \"filters\": [", "]}")));
        assertRefused(query.post(site, "queries", filtered), 422, "MB");
    }

    @Test
    void cachedQueriesWithLargeFiltersDoNotFillTheHeap() {
        String site = newSite("large-filters");
        ingest.sendEvents(site, "{}").require();
        query.awaitSettled(site);
        for (int n = 0; n < 500; n++) {
            String filter =
                    "[\"events\"], \"filters\": [{\"field\": \"page\", \"op\": \"not_in\", \"values\": [\"%s\"]}]";
            JsonNode answer =
                    ask(site, filter.formatted(n + "x".repeat(MIB - 1_000))).require();
            assertThat(answer.at("/rows/0/events").asInt()).isOne();
        }
    }

    private static String hundredQueries(IntFunction<String> each) {
        return IntStream.range(0, 100).mapToObj(each).collect(joining(",", "{\"queries\": [", "]}"));
    }

    @Test
    void aSlowQueryHoldsUpNobodyAndStopsWhenItsClientLeavesOrItsTimeIsUp() throws IOException {
        String site = millionPages();
        // Ten thousand patterns for each of a million pages.
        String slow = hundredQueries(each -> """
                {"period": "all", "metrics": ["events"], "filters": [{"field": "page", "op": "regex", "values": [%s]}]}""".formatted(IntStream.range(0, 100)
                .mapToObj(n -> "\"(\\\\d+)+[a-z]%d-%d\"".formatted(each, n))
                .collect(joining(","))));

        String bystander = newSite("beside-slow");
        ingest.sendEvents(bystander, "{}").require();
        query.awaitSettled(bystander);
        URI url = query.request(site, "queries").build().uri();
        try (var client = new Socket(url.getHost(), url.getPort())) {
            client.getOutputStream()
                    .write(
                            "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                                    .formatted(url.getPath(), Deployment.ADMIN_TOKEN, slow.length(), slow)
                                    .getBytes(UTF_8));
            Wait.until(
                    "the query is at work", () -> query.metric("tidemark_memory_leased_bytes") > 10 * MIB && isBusy());

            assertThat(count(bystander, "events")).isOne();
            assertThat(hasBytes(client))
                    .as("the slow query has ended by itself")
                    .isFalse();
        }

        // Left to itself, it would go on for hours.
        Wait.until("the query stops", () -> query.metric("tidemark_memory_leased_bytes") == 0 && !isBusy());

        cluster.set("tidemark.query.timeout", "1s");
        Replica hasty = cluster.add(Service.QUERY);
        hasty.awaitReady();
        assertRefused(new DeploymentClient(hasty.url()).post(site, "queries", slow), 504, "1 s");
        Wait.until("the query that timed out stops", () -> !isBusy(hasty));
    }

    private static boolean isBusy() {
        return isBusy(cluster.replicas(Service.QUERY).get(0));
    }

    /** Whether it keeps a thread running. An idle service takes about a hundredth of a processor. */
    private static boolean isBusy(Replica replica) {
        Duration before = replica.process().processorTime();
        Wait.millis(1_000);
        return replica.process().processorTime().minus(before).toMillis() > 100;
    }

    @Test
    void aMillionDistinctPagesAreCounted() {
        String site = millionPages();
        assertThat(total(site, "visitors")).isEqualTo(PAGES / 4);
        JsonNode top = ask(site, "[\"events\"], \"group_by\": [\"page\"], \"limit\": 3")
                .require();
        assertThat(top.path("total_groups").asInt()).isEqualTo(PAGES);
    }

    @Test
    void aNewPropNameWithEveryEventStallsNobody() {
        String site = newSite("names");
        flood(site, 24, 5_000, n -> "{%s, \"visitor\": \"one\", \"name%d\": %d}".formatted(TIME, n, n));
        assertThat(total(site, "sum(props.name119999)")).isEqualTo(119_999);
    }

    @Test
    void thousandsOfNewPropNamesWithEveryEventStallNobody() {
        String site = newSite("more-names");
        flood(site, 1, 60, event -> props(5_000, n -> "p" + event + "_" + n));
        assertThat(total(site, "sum(props.p59_4999)")).isOne();
    }

    @Test
    void eventsOfAMebibyteFromOneVisitorStallNobody() {
        String site = newSite("large");
        flood(site, 30, 10, n -> "{%s, \"visitor\": \"one\", \"note\": \"%s\"}".formatted(TIME, noise(n)));
        assertThat(total(site, "visits")).isOne();
        assertRefused(ask(site, "[\"events\"], \"group_by\": [\"props.note\"]"), 422, "MB");
    }

    @Test
    void pagesTooLargeToRollUpKeepNothingElseFromSettling() {
        String site = newSite("large-pages");
        flood(site, 25, 10, n -> "{%s, \"page\": \"/%s\"}".formatted(TIME, noise(n)));
        assertThat(total(site, "pageviews")).isEqualTo(250);
    }

    @Test
    void exportsThatNobodyReadsHoldUpNoQuery() throws IOException {
        String site = millionPages();
        List<Socket> idle = new ArrayList<>();
        try {
            URI url = query.request(site, "export").build().uri();
            while (idle.size() < 9) {
                var socket = new Socket(url.getHost(), url.getPort());
                idle.add(socket);
                socket.getOutputStream()
                        .write("GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                                .formatted(url.getPath(), Deployment.ADMIN_TOKEN)
                                .getBytes(UTF_8));
            }
            // Two have begun, six wait, and the last is refused.
            Wait.until(
                    "all have arrived",
                    () -> idle.stream().filter(LimitsTest::hasBytes).count() == 3);
            assertRefused(query.send(query.request(site, "export?format=csv")), 429, "waiting");
            assertThat(count(site, "events")).isEqualTo(PAGES);
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    private static boolean hasBytes(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Nearly 1 MiB that does not compress. */
    private static String noise(int seed) {
        byte[] bytes = new byte[MIB * 3 / 4 - 1_000];
        new Random(seed).nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    private static String millionPages() {
        if (!hasMillionPages) {
            hasMillionPages = true;
            flood(
                    newSite("pages"),
                    50,
                    PAGES / 50,
                    n -> "{" + TIME + ", \"visitor\": \"v" + n / 4 + "\", \"url\": \"/article/" + n
                            + "\", \"duration_ms\": " + n + "}");
        }
        return "pages";
    }

    /** Sends as fast as ingest allows, while another site sends one event after another and waits to see each. */
    private static void flood(String site, int requests, int eventsEach, IntFunction<String> event) {
        String bystander = newSite("beside-" + site);
        var flooding = CompletableFuture.runAsync(() -> {
            for (int request = 0; request < requests; request++) {
                int first = request * eventsEach;
                String body = lines(eventsEach, n -> event.apply(first + n));
                Wait.until("ingest accepts", () -> ingest.sendEvents(site, body).status() != 429);
            }
            Wait.until("all are stored", () -> count(site, "events") == (long) requests * eventsEach);
        });
        int sent = 0;
        int served = 0;
        while (!flooding.isDone()) {
            long expected = ++sent;
            ingest.sendEvents(bystander, "{}").require();
            // A refused query or a wrong count fails here, and is not waited out.
            long shown = count(bystander, "events");
            for (int looks = 0; shown < expected && looks < MAX_POLLS; looks++) {
                Wait.millis(100);
                shown = count(bystander, "events");
            }
            assertThat(shown).as("the other site's events").isEqualTo(expected);
            served += flooding.isDone() ? 0 : 1;
        }
        flooding.join();
        assertThat(served)
                .as("events that the other site sent and saw during the flood")
                .isPositive();
    }

    private static long total(String site, String metric) {
        query.awaitSettled(site);
        return count(site, metric);
    }

    private static long count(String site, String metric) {
        return ask(site, "[\"" + metric + "\"]")
                .require()
                .at("/rows/0")
                .path(metric)
                .asLong();
    }

    private static Reply ask(String site, String metricsAndMore) {
        return query.post(site, "query", "{\"period\": \"all\", \"metrics\": " + metricsAndMore + "}");
    }

    private static void assertRefused(Reply reply, int status, String cause) {
        assertThat(reply.status()).as("%.300s", reply.body()).isEqualTo(status);
        assertThat(reply.json().path("message").asText()).isNotEmpty().contains(cause);
    }

    private static String newSite(String name) {
        query.createSite(name, ZoneId.of("UTC"));
        return name;
    }

    private static String props(int count, IntFunction<String> name) {
        return IntStream.range(0, count)
                .mapToObj(n -> "\"" + name.apply(n) + "\": 1")
                .collect(joining(",", "{" + TIME + ", \"props\": {", "}}"));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(joining("\n"));
    }

    private static void inParallel(int threads, int times, Runnable task) {
        List<CompletableFuture<Void>> all = IntStream.range(0, threads)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, times).forEach(time -> task.run()), each -> new Thread(each).start()))
                .toList();
        all.forEach(CompletableFuture::join);
    }
}
