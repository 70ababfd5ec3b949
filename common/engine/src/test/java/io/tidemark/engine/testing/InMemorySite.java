package io.tidemark.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.engine.answer.AnswerJson;
import io.tidemark.engine.answer.QueryExecution;
import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.execution.Engine;
import io.tidemark.engine.execution.QueryBudget;
import io.tidemark.engine.execution.ScanThreadPool;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.language.QueryParser;
import io.tidemark.engine.rollup.InMemoryRollups;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.memory.MemoryPriority;
import io.tidemark.model.event.Event;
import io.tidemark.model.json.JsonInput;
import io.tidemark.model.site.Site;
import io.tidemark.model.site.SiteSettings;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.inmemory.InMemoryStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A site with an engine of its own, on the in-memory store. The test does by hand what the worker would do.
 *
 * <p>JSON is written with single quotes here, to spare the tests their backslashes. Unless a test sets the time, it is
 * noon on 10 March 2026.
 */
public final class InMemorySite {
    private static final long MEMORY_BYTES = 256 << 20;
    private static final ScanThreadPool SCAN_THREADS = new ScanThreadPool(2);

    private final InMemoryStore store = new InMemoryStore();
    private final MemoryBudget memory = new MemoryBudget(MEMORY_BYTES);
    private Engine<?> engine = newEngine(null);
    private final Site site;
    private long nowMillis = SampleEvents.millis("2026-03-10T12:00");

    public InMemorySite() {
        this("{}");
    }

    public InMemorySite(String settings) {
        site = Site.create("example.com", SiteSettings.defaults("example.com").patched(json(settings)), "read key");
        store.createSite(site);
    }

    public static JsonNode json(String singleQuoted) {
        return JsonInput.parse(singleQuoted.replace('\'', '"').getBytes(UTF_8));
    }

    /** Replaces the engine with one whose heap is empty, as a restart does. */
    public void restart(DiskCache disk) {
        engine = newEngine(disk);
    }

    /** Has the next queries treat a field as one with too many values to hold at once. */
    public void markLarge(String field) {
        try (SiteSnapshot snapshot = open()) {
            snapshot.largeFields().add(site.id(), field, 0);
        }
    }

    public long siteId() {
        return site.id();
    }

    public void setTime(String utc) {
        nowMillis = SampleEvents.millis(utc);
    }

    /** Stores the events as one run of segments. */
    public InMemorySite load(List<Event> events) {
        store.addSegments(site, batch(events));
        return this;
    }

    /** Stores the events as fresh rows. */
    public void send(Event... events) {
        store.addFreshRows(site, batch(List.of(events)));
    }

    public void compact(String day) {
        store.compact(site, LocalDate.parse(day));
    }

    /** Builds the minute, hour and day rollups of some days. */
    public void rollUp(String... days) {
        Arrays.stream(days).forEach(day -> rollUp(day, Set.of(Grain.MINUTE, Grain.HOUR, Grain.DAY)));
    }

    public void rollUp(String day, Set<Grain> grains) {
        try (SiteSnapshot snapshot = open()) {
            new InMemoryRollups(store, snapshot).rollUpDay(LocalDate.parse(day), grains);
        }
    }

    public void rollUpMonth(String month) {
        try (SiteSnapshot snapshot = open()) {
            new InMemoryRollups(store, snapshot).rollUpMonth(LocalDate.parse(month + "-01"));
        }
    }

    public void expireRawEvents(String day) {
        store.expireRawEvents(site, LocalDate.parse(day));
    }

    public SiteSnapshot open() {
        return open(MEMORY_BYTES);
    }

    /** The query's memory comes from a budget apart from the caches', which ends with the test. */
    public SiteSnapshot open(long maxBytes) {
        var limits = new QueryBudget.Limits(
                new MemoryBudget(MEMORY_BYTES), MemoryPriority.QUERY, maxBytes, Duration.ofDays(1));
        return engine.open(site, new QueryBudget(limits));
    }

    public Manifest manifest() {
        try (SiteSnapshot snapshot = open()) {
            return snapshot.manifest();
        }
    }

    public QueryParser parser(boolean isPublic) {
        try (SiteSnapshot snapshot = open()) {
            return parser(snapshot, isPublic);
        }
    }

    /** Answers the body of {@code /query}, {@code /queries} or {@code /funnel}, as the API would. */
    public JsonNode ask(String request) {
        try (SiteSnapshot snapshot = open()) {
            return ask(snapshot, request);
        }
    }

    public JsonNode ask(SiteSnapshot snapshot, String request) {
        QueryParser parser = parser(snapshot, false);
        JsonNode body = json(request);
        if (body.has("steps")) {
            return write(AnswerJson.funnel(QueryExecution.answer(parser.parseFunnel(body), snapshot)));
        }
        if (body.has("queries")) {
            return write(AnswerJson.many(QueryExecution.answer(parser.parseBatch(body), snapshot), snapshot));
        }
        return write(AnswerJson.one(
                QueryExecution.answer(parser.parseQuery(body), snapshot).get(0), snapshot));
    }

    /** The rows of a query's answer, as {@link #lines} gives them. */
    public List<String> rows(String query) {
        return lines(ask(query).get("rows"));
    }

    /** Each row as its values with spaces between: the time, the group's values, and then the metrics. */
    public static List<String> lines(JsonNode rows) {
        return rows.valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(joining(" ")))
                .toList();
    }

    public static long eventsScanned(JsonNode answer) {
        return answer.required("plan").required("events_scanned").asLong();
    }

    private Engine<?> newEngine(DiskCache disk) {
        return new Engine<>(
                store, new ManifestCache(memory), new EngineCaches(memory, MEMORY_BYTES, disk), SCAN_THREADS);
    }

    private QueryParser parser(SiteSnapshot snapshot, boolean isPublic) {
        return new QueryParser(site, isPublic, snapshot.manifest(), snapshot.patterns(), nowMillis);
    }

    private static JsonNode write(AnswerJson.Content content) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = AnswerJson.generator(bytes)) {
            content.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return JsonInput.parse(bytes.toByteArray());
    }

    private static EventBatch batch(List<Event> events) {
        EventBatch batch = new EventBatch();
        events.forEach(batch::add);
        return batch;
    }
}
