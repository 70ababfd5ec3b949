package io.tidemark.query.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.common.engine.Allowance;
import io.tidemark.common.input.Problem;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Limits how many requests run at once. No party gets more than a share, so none can keep the others waiting. */
final class Turnstile {
    private static final int SHARE = 3;
    private static final int CHECK_MILLIS = 100;

    private final Semaphore all;
    private final int mostForParty;
    private final int mostWaiting;
    private final AtomicInteger requests = new AtomicInteger();
    private final Map<Object, Lane> lanes = new ConcurrentHashMap<>();

    /** {@code requests} counts those that run or wait. */
    private record Lane(Semaphore running, int requests) {}

    /** Each that waits holds a thread, so past {@code mostWaiting} in all, only a party within its share may. */
    Turnstile(int most, int mostWaiting) {
        this.mostWaiting = mostWaiting;
        this.all = new Semaphore(most, true);
        this.mostForParty = Math.max(1, most / SHARE);
    }

    <T> T pass(Object party, Allowance allowance, Supplier<T> work) {
        Lane lane = Objects.requireNonNull(lanes.compute(
                party,
                (id, known) -> known == null
                        ? new Lane(new Semaphore(mostForParty, true), 1)
                        : new Lane(known.running, known.requests + 1)));
        try {
            int mayWait = requests.incrementAndGet() > mostWaiting ? 0 : mostWaiting / SHARE;
            if (lane.requests > mostForParty + mayWait) {
                throw new Problem(
                        Problem.Code.TOO_MANY_REQUESTS, "This site has too many requests waiting. Try again.");
            }
            return holding(lane.running, allowance, () -> holding(all, allowance, work));
        } finally {
            requests.decrementAndGet();
            lanes.computeIfPresent(
                    party, (id, known) -> known.requests == 1 ? null : new Lane(known.running, known.requests - 1));
        }
    }

    private static <T> T holding(Semaphore places, Allowance allowance, Supplier<T> work) {
        try {
            while (!places.tryAcquire(CHECK_MILLIS, MILLISECONDS)) {
                allowance.check();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Problem(Problem.Code.UNAVAILABLE, "This replica is stopping. Try again.");
        }
        try {
            return work.get();
        } finally {
            places.release();
        }
    }
}
