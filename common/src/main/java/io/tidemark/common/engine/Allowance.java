package io.tidemark.common.engine;

import io.tidemark.common.input.Problem;
import io.tidemark.common.input.Problem.Code;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The time and memory that one request may use. Its threads check it between tables, and stop once it has ended. */
public final class Allowance {
    private final Duration time;
    private final long deadline;
    private final Pool pool;
    private final AtomicLong reserved = new AtomicLong();
    private volatile @Nullable RuntimeException ending;

    /** The working memory that all of a process's requests share. */
    public static final class Pool {
        private final long bytes;
        private final AtomicLong reserved = new AtomicLong();

        public Pool(long bytes) {
            this.bytes = bytes;
        }
    }

    public Allowance(Duration time, Pool pool) {
        this.time = time;
        this.deadline = System.nanoTime() + time.toNanos();
        this.pool = pool;
    }

    Duration remaining() {
        return Duration.ofNanos(deadline - System.nanoTime());
    }

    /** One with the same limits, and nothing used. */
    Allowance another() {
        return new Allowance(time, pool);
    }

    /** Makes every further check throw. The first reason stands. */
    public synchronized void end(RuntimeException reason) {
        if (ending == null) {
            ending = reason;
        }
    }

    public void check() {
        if (System.nanoTime() - deadline > 0) {
            end(new Problem(
                    Code.QUERY_TIMEOUT,
                    "The query took more than " + time.toSeconds() + " s. Shorten the range or simplify the filters."));
        }
        RuntimeException reason = ending;
        if (reason != null) {
            throw reason;
        }
    }

    /** Notes memory that was taken, or given back. When the pool runs out, only the greedy are refused. */
    public void reserve(long bytes) {
        long own = reserved.addAndGet(bytes);
        boolean overdrawn = pool.reserved.addAndGet(bytes) > pool.bytes;
        if (overdrawn && bytes > 0 && own > pool.bytes / 2) {
            end(new Problem(
                    Code.QUERY_TOO_LARGE,
                    "The query needs more than the " + (pool.bytes >> 20) + " MB that queries have. Group by fewer"
                            + " fields, filter, or use a wider interval or a shorter range."));
        } else if (overdrawn && bytes > 0 && own > pool.bytes / 16) {
            end(new Problem(Code.UNAVAILABLE, "Other queries are using the memory that this one needs. Try again."));
        }
        check();
    }

    void releaseAll() {
        pool.reserved.addAndGet(-reserved.getAndSet(0));
    }
}
