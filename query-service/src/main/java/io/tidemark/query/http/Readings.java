package io.tidemark.query.http;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.tidemark.common.engine.Allowance;
import io.tidemark.common.engine.Engine;
import io.tidemark.common.engine.Reading;
import io.tidemark.common.input.Problem;
import io.tidemark.common.site.Access;
import io.tidemark.common.site.Site;
import io.tidemark.common.store.Superseded;
import io.tidemark.query.QueryConfig;
import io.tidemark.query.answer.Answer;
import io.tidemark.query.answer.Answering;
import io.tidemark.query.language.QueryParser;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Opens snapshots for requests, within the limits on concurrency, time and memory. Its methods block. */
@Singleton
public class Readings {
    private static final int ATTEMPTS = 3;
    private static final Duration LONG_JOB = Duration.ofHours(12);
    private static final int LONG_JOBS_AT_ONCE = 6;

    private final Engine engine;
    private final Clock clock;
    private final Duration timeout;
    private final Allowance.Pool memory;
    private final Turnstile queries;
    /** Apart from queries, since a slow reader keeps its place for as long as it likes. */
    private final Turnstile longJobs = new Turnstile(LONG_JOBS_AT_ONCE);

    private final Timer time;
    private final Counter cacheHits;
    private final Counter eventsScanned;
    private final Counter rollupCells;

    Readings(Engine engine, Clock clock, QueryConfig config, MeterRegistry metrics) {
        this.engine = engine;
        this.clock = clock;
        this.timeout = config.timeout();
        this.memory = new Allowance.Pool((long) (Runtime.getRuntime().maxMemory() * config.workMemory()));
        this.queries = new Turnstile(config.concurrency());
        this.time = Timer.builder("tidemark.query").publishPercentileHistogram().register(metrics);
        this.cacheHits = metrics.counter("tidemark.query.cache.hits");
        this.eventsScanned = metrics.counter("tidemark.query.events.scanned");
        this.rollupCells = metrics.counter("tidemark.query.rollup.cells");
    }

    /** Parses, answers and formats a request's queries, all from one snapshot. */
    public <T> T answer(
            Access.Grant caller,
            RoutingContext request,
            Function<QueryParser, QueryParser.Batch> parse,
            BiFunction<List<Answer>, Reading, T> format) {
        long start = System.nanoTime();
        try {
            return read(caller.site(), request, reading -> {
                List<Answer> answers = Answering.answer(parse.apply(parser(caller, reading)), reading);
                for (Answer answer : answers) {
                    cacheHits.increment((double) answer.cost().cacheHits());
                    eventsScanned.increment((double) answer.cost().eventsScanned());
                    rollupCells.increment((double) answer.cost().rollupCells());
                }
                return format.apply(answers, reading);
            });
        } finally {
            time.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        }
    }

    public QueryParser parser(Access.Grant caller, Reading reading) {
        return new QueryParser(caller, reading.manifest(), clock.millis());
    }

    /** The work stops when the client leaves. */
    public <T> T read(Site site, RoutingContext request, Function<Reading, T> work) {
        for (int attempt = 1; ; attempt++) {
            Allowance allowance = new Allowance(timeout, memory);
            request.addEndHandler(
                    ended -> allowance.end(new Problem(Problem.Code.UNAVAILABLE, "The client has left.")));
            try {
                return read(site, queries, allowance, work);
            } catch (Superseded moved) {
                if (attempt == ATTEMPTS) {
                    throw new Problem(Problem.Code.UNAVAILABLE, "The site's data is being moved. Try again.");
                }
            }
        }
    }

    /** For an export or an erasure, which takes as long as its data does. */
    public <T> T readAtLength(Site site, Function<Reading, T> work) {
        return read(site, longJobs, new Allowance(LONG_JOB, memory), work);
    }

    private <T> T read(Site site, Turnstile turnstile, Allowance allowance, Function<Reading, T> work) {
        return turnstile.pass(site.id(), allowance, () -> {
            try (Reading reading = engine.open(site, allowance)) {
                return work.apply(reading);
            }
        });
    }
}
