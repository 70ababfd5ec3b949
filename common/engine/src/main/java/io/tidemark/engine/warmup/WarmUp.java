package io.tidemark.engine.warmup;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.engine.answer.Answer;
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
import io.tidemark.model.site.Site;
import io.tidemark.model.site.SiteSettings;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.inmemory.InMemoryStore;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on a synthetic site in memory, so that the JVM loads and compiles the engine's code before the first real
 * request needs it. It reads no stored data and leaves nothing in any cache, so it helps every site alike.
 */
public final class WarmUp implements AutoCloseable {
    /** The most that it holds at a time. */
    public static final long MEMORY_BYTES = 32 << 20;

    private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 30);
    private static final int DAYS = 6;
    private static final int EVENTS_PER_DAY = 4_000;
    private static final int ROUNDS_PER_EMPTY_DISK = 4;

    private final Site site = Site.create("warm-up", SiteSettings.defaults("warm-up"), "no key");
    private final InMemoryStore store = new InMemoryStore();
    private final MemoryBudget memory = new MemoryBudget(MEMORY_BYTES);
    private final EngineCaches caches;

    /** One thread, which leaves the other cores to the compiler. */
    private final ScanThreadPool scanThreads = new ScanThreadPool(1);

    private final Engine<?> engine;

    /** From the start of the first day's month, so that the month's rollups are used too. */
    private final TimeRange range = site.calendar().span(FIRST_DAY.withDayOfMonth(1), FIRST_DAY.plusDays(DAYS));

    private final List<JsonNode> requests = WarmUpRequests.over(range);

    /** Keeps this thread busy for about that long. With a disk cache, it exercises the code for mapped files too. */
    public static void run(Duration time, @Nullable DiskCache disk) {
        long deadlineNanos = System.nanoTime() + time.toNanos();
        try (WarmUp warmUp = new WarmUp(disk)) {
            for (int round = 0; System.nanoTime() - deadlineNanos < 0; round++) {
                warmUp.runRound(round % ROUNDS_PER_EMPTY_DISK == 0);
            }
        }
    }

    /** Stores the site as a live one is stored: the last day is not rolled up, and has fresh rows. */
    WarmUp(@Nullable DiskCache disk) {
        this.caches = new EngineCaches(memory, MEMORY_BYTES, disk);
        this.engine = new Engine<>(store, new ManifestCache(memory), caches, scanThreads);
        store.createSite(site);
        SyntheticEvents events = new SyntheticEvents();
        LocalDate lastDay = FIRST_DAY.plusDays(DAYS - 1);
        FIRST_DAY
                .datesUntil(lastDay.plusDays(1))
                .forEach(
                        day -> store.addSegments(site, events.of(site.calendar().span(day), EVENTS_PER_DAY)));
        store.addFreshRows(site, events.of(site.calendar().span(lastDay), EVENTS_PER_DAY / 10));
        withSnapshot(snapshot -> {
            InMemoryRollups rollups = new InMemoryRollups(store, snapshot);
            FIRST_DAY.datesUntil(lastDay).forEach(day -> rollups.rollUpDay(day, Set.of(Grain.DAY)));
            rollups.rollUpMonth(FIRST_DAY.withDayOfMonth(1));
        });
    }

    /** Answers every request with an empty heap, as after a restart, or with an empty disk too, as a new replica does. */
    List<Answer> runRound(boolean emptiesDisk) {
        if (emptiesDisk) {
            caches.disk().ifPresent(disk -> disk.sweep(site.id(), Manifest.empty("", site.calendar())));
        }
        caches.forgetSite(site.id());
        List<Answer> all = new ArrayList<>();
        requests.forEach(request -> withSnapshot(snapshot -> all.addAll(answer(request, snapshot))));
        return all;
    }

    private List<Answer> answer(JsonNode request, SiteSnapshot snapshot) {
        var parser = new QueryParser(site, false, snapshot.manifest(), snapshot.patterns(), range.to());
        List<Answer> answers = QueryExecution.answer(parser.parseBatch(request), snapshot);
        try (JsonGenerator json = AnswerJson.generator(OutputStream.nullOutputStream())) {
            AnswerJson.many(answers, snapshot).writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return answers;
    }

    private void withSnapshot(Consumer<SiteSnapshot> work) {
        var limits = new QueryBudget.Limits(memory, MemoryPriority.QUERY, MEMORY_BYTES, Duration.ofDays(1));
        try (QueryBudget budget = new QueryBudget(limits);
                SiteSnapshot snapshot = engine.open(site, budget)) {
            work.accept(snapshot);
        }
    }

    @Override
    public void close() {
        scanThreads.close();
        caches.disk().ifPresent(disk -> disk.removeSite(site.id()));
    }
}
