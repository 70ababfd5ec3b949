package io.tidemark.engine.execution;

import io.tidemark.memory.Lease;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.memory.MemoryPriority;
import io.tidemark.model.error.ApiException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The time and memory that one request may use, and the means to cancel it. The request's threads call {@link #check} as
 * they work, and so stop soon after it has been cancelled or its time is up.
 */
public final class QueryBudget implements MemoryAccount, AutoCloseable {
    /** Leased ahead of need, so that most reservations do not have to go to the shared {@link MemoryBudget}. */
    private static final long HEADROOM_BYTES = 128 << 10;

    private final Limits limits;
    private final Lease lease;

    /** Completes with the reason when the request is cancelled. */
    private final CompletableFuture<@Nullable RuntimeException> cancellation = new CompletableFuture<>();

    private volatile long deadlineNanos;
    private volatile boolean wasShortOfMemory;
    private long usedBytes;
    private long leasedBytes;

    /** What each request of one kind may use: at most {@code maxBytes} of the process's budget, for at most {@code timeout}. */
    public record Limits(MemoryBudget memoryBudget, MemoryPriority priority, long maxBytes, Duration timeout) {}

    public QueryBudget(Limits limits) {
        this.limits = limits;
        this.deadlineNanos = System.nanoTime() + limits.timeout.toNanos();
        this.lease = limits.memoryBudget.lease(limits.priority, limits.maxBytes, this::cancelForLackOfMemory);
    }

    Limits limits() {
        return limits;
    }

    /** The most memory that the request could get if nothing else were running. */
    public long maxBytes() {
        return limits.memoryBudget.maxBytesFor(limits.priority, limits.maxBytes);
    }

    Duration remaining() {
        return Duration.ofNanos(deadlineNanos - System.nanoTime());
    }

    /** Sets the deadline to {@code time} from now, for a step that has a time limit of its own, like sending the answer. */
    public void extend(Duration time) {
        deadlineNanos = System.nanoTime() + time.toNanos();
    }

    /** Makes every further {@link #check} throw. If it is called more than once, the first reason is the one thrown. */
    public void cancel(RuntimeException reason) {
        cancellation.complete(reason);
    }

    /** Runs an action on the thread that cancels the request, or at once if it has been cancelled already. */
    public void onCancelled(Runnable action) {
        var unused = cancellation.thenRun(action);
    }

    private void cancelForLackOfMemory(ApiException reason) {
        wasShortOfMemory = true;
        cancel(reason);
    }

    /** Whether a reservation was refused, or the request was cancelled so that other work could have its memory. */
    public boolean wasShortOfMemory() {
        return wasShortOfMemory;
    }

    /** Throws if the request has been cancelled, or its time is up. */
    public void check() {
        if (System.nanoTime() - deadlineNanos > 0) {
            cancel(new ApiException(
                    ApiException.Code.QUERY_TIMEOUT,
                    "The query took more than " + limits.timeout.toSeconds()
                            + " s. Shorten the range or simplify the filters."));
        }
        RuntimeException reason = cancellation.getNow(null);
        // A copy each time: try-with-resources fails if its body and a close() throw the same object.
        if (reason instanceof ApiException error) {
            throw new ApiException(error.code(), error.getMessage());
        }
        if (reason != null) {
            throw reason;
        }
    }

    @Override
    public synchronized void reserve(long bytes) {
        if (bytes > 0) {
            check();
        }
        long neededBytes = usedBytes + bytes;
        boolean leaseIsTooSmall = bytes > 0 && neededBytes > leasedBytes;
        boolean leaseIsTooLarge = leasedBytes - neededBytes > 2 * HEADROOM_BYTES;
        if (leaseIsTooSmall || leaseIsTooLarge) {
            try {
                lease.reserve(neededBytes + HEADROOM_BYTES - leasedBytes);
            } catch (ApiException refusal) {
                wasShortOfMemory = true;
                throw refusal;
            }
            leasedBytes = neededBytes + HEADROOM_BYTES;
        }
        usedBytes = neededBytes;
    }

    @Override
    public void close() {
        lease.close();
    }
}
