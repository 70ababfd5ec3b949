package io.tidemark.memory;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tidemark.model.error.ApiException;
import io.vertx.core.Context;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one process has for everything whose size depends on data or on callers.
 *
 * <p>Requests and tasks take {@link Lease}s, and the {@link #caches} use what is left. When leases alone fill the
 * budget, one of them is revoked to make room: requests without a key go before those with one, and larger requests
 * before smaller ones.
 */
public final class MemoryBudget {
    /** The heap that the framework, the libraries and the sites' settings need outside the budget. */
    private static final long BASE_BYTES = 40 << 20;

    /** Revoking a smaller lease than this frees too little to be worthwhile, unless the requester is smaller still. */
    private static final long MIN_REVOKED_BYTES = 1 << 20;

    /** How long a requester waits for revoked leases to release their memory. */
    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

    /** An event loop may exceed the capacity by 1/16 of it, while revoked leases are about to release as much. */
    private static final int OVERDRAFT_DIVISOR = 16;

    /** A process keeps 1/32 of its budget as the {@link #smallQueryReserveBytes}. */
    private static final int RESERVE_DIVISOR = 32;

    /** The lowest priority first, and within a priority the largest lease. */
    private static final Comparator<Lease> REVOCATION_ORDER =
            comparing((Lease lease) -> lease.priority).thenComparingLong(lease -> -lease.heldBytes);

    private static final String ASK_FOR_LESS =
            "Group by fewer fields, filter, or use a wider interval or a shorter range.";

    private final CacheRegistry caches = new CacheRegistry(this);

    /** In insertion order, so that among equal leases the oldest is revoked. It is the likeliest to have stalled. */
    private final Set<Lease> revocableLeases = new LinkedHashSet<>();

    /**
     * Memory beyond the capacity that only small requests with a key may use. It lets an ordinary dashboard load at
     * once, even while other work holds the whole capacity or is slow to release it. A request counts as small while it
     * needs at most half of this reserve.
     */
    private final long smallQueryReserveBytes;

    private volatile long capacityBytes;
    private volatile long leasedBytes;
    private long publicBytes;

    /** The bytes that revoked leases still hold, and will release soon. */
    private long pendingReleaseBytes;

    public MemoryBudget(long capacityBytes) {
        this(capacityBytes, 0);
    }

    MemoryBudget(long capacityBytes, long smallQueryReserveBytes) {
        this.capacityBytes = capacityBytes;
        this.smallQueryReserveBytes = smallQueryReserveBytes;
    }

    /**
     * Sizes a budget for this JVM's heap.
     *
     * <p>The budget is two thirds of the heap, less {@link #BASE_BYTES}. The last third is the garbage collector's room
     * to work, and absorbs errors in size estimates. A collector with a fixed old generation collects continuously once
     * that generation is nearly full, so the budget also stays within three quarters of it. A tiny heap still gets a
     * quarter.
     */
    public static MemoryBudget ofThisProcess() {
        long heap = Runtime.getRuntime().maxMemory();
        long oldGeneration = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getUsage().getMax())
                .filter(max -> max > 0)
                .max()
                .orElse(heap);
        long total = Math.max(heap / 4, Math.min(heap / 3 * 2, oldGeneration / 4 * 3) - BASE_BYTES);
        return new MemoryBudget(total - total / RESERVE_DIVISOR, total / RESERVE_DIVISOR);
    }

    /**
     * Opens a lease that holds nothing yet.
     *
     * @param maxBytes the most that this one lease may hold
     * @param onRevoked called when the holder must stop its work and close the lease. It runs on the thread of the
     *     request that needs the memory, and gets the error to report.
     */
    public Lease lease(MemoryPriority priority, long maxBytes, Consumer<ApiException> onRevoked) {
        return new Lease(this, priority, maxBytes, onRevoked);
    }

    /** A lease for storing events, which is never refused or revoked. */
    public Lease leaseForStoring() {
        return lease(MemoryPriority.STORING, Long.MAX_VALUE, reason -> {});
    }

    /**
     * Lowers the capacity permanently, for a library that manages its own buffers. One call takes at most a quarter of
     * the capacity, so that a tiny heap stays usable.
     */
    public synchronized void setAside(long bytes) {
        capacityBytes -= Math.min(bytes, capacityBytes / 4);
    }

    public CacheRegistry caches() {
        return caches;
    }

    public long capacity() {
        return capacityBytes;
    }

    /** The most that a lease can hold if it was opened with these arguments. */
    public long maxBytesFor(MemoryPriority priority, long maxBytes) {
        return Math.min(maxBytes, priority == MemoryPriority.PUBLIC ? capacityBytes / 2 : capacityBytes);
    }

    public long leased() {
        return leasedBytes;
    }

    /** Adds bytes to a lease, revoking other leases and shrinking the caches as needed, or throws. */
    void grant(Lease lease, long bytes) {
        long deadlineNanos = System.nanoTime() + RELEASE_TIMEOUT.toNanos();
        // Victims are notified outside the lock, because their callbacks may take locks of their own.
        for (Lease victim = grantOrRevoke(lease, bytes, deadlineNanos);
                victim != null;
                victim = grantOrRevoke(lease, bytes, deadlineNanos)) {
            victim.onRevoked.accept(crowdedOut(victim, 0));
        }
        caches.rebalance();
    }

    /** Records that a lease holds more bytes, or fewer, without checking any limit. */
    synchronized void adjust(Lease lease, long bytes) {
        if (lease.closed) {
            return;
        }
        lease.heldBytes += bytes;
        leasedBytes += bytes;
        publicBytes += lease.priority == MemoryPriority.PUBLIC ? bytes : 0;
        pendingReleaseBytes += lease.revoked ? bytes : 0;
        if (bytes < 0) {
            notifyAll();
        } else if (lease.priority.isRevocable()) {
            revocableLeases.add(lease);
        }
    }

    synchronized void close(Lease lease) {
        adjust(lease, -lease.heldBytes);
        lease.closed = true;
        revocableLeases.remove(lease);
    }

    /**
     * Grants the bytes and returns null, or else revokes one lease and returns it, for the caller to notify before it
     * calls again. Each {@code break} below grants the bytes although they exceed the capacity.
     */
    private synchronized @Nullable Lease grantOrRevoke(Lease lease, long bytes, long deadlineNanos) {
        boolean isStoring = lease.priority == MemoryPriority.STORING;
        long maxBytes = maxBytesFor(lease.priority, lease.maxBytes);
        if (!isStoring && lease.heldBytes + bytes > maxBytes) {
            throw tooLarge(maxBytes);
        }
        for (long shortfall = shortfall(lease, bytes); shortfall > 0; shortfall = shortfall(lease, bytes)) {
            if (lease.revoked) {
                throw crowdedOut(lease, bytes);
            }
            Lease victim = shortfall > pendingReleaseBytes ? chooseVictim(lease, bytes) : null;
            if (victim != null) {
                victim.revoked = true;
                pendingReleaseBytes += victim.heldBytes;
                notifyAll();
                return victim;
            }
            if (fitsInReserve(lease, bytes)) {
                break;
            }
            boolean isAboutToBeReleased = shortfall <= pendingReleaseBytes;
            // An event loop must not block, so it may overdraw a little against memory that is about to be released.
            boolean mayWait = !Context.isOnEventLoopThread();
            if (isAboutToBeReleased && !mayWait && shortfall <= capacityBytes / OVERDRAFT_DIVISOR) {
                break;
            }
            if (!isAboutToBeReleased || !mayWait || !awaitRelease(deadlineNanos)) {
                if (isStoring) {
                    break;
                }
                throw crowdedOut(lease, bytes);
            }
        }
        adjust(lease, bytes);
        return null;
    }

    /** How many bytes are missing for this reservation. Zero or less means that it fits. */
    private long shortfall(Lease lease, long bytes) {
        long overCapacity = leasedBytes + bytes - capacityBytes;
        return lease.priority == MemoryPriority.PUBLIC
                ? Math.max(overCapacity, publicBytes + bytes - capacityBytes / 2)
                : overCapacity;
    }

    private boolean fitsInReserve(Lease lease, long bytes) {
        if (!isSmallQuery(lease, bytes)) {
            return false;
        }
        long heldBySmall = revocableLeases.stream()
                .filter(other -> isSmallQuery(other, 0))
                .mapToLong(other -> other.heldBytes)
                .sum();
        return heldBySmall + bytes <= smallQueryReserveBytes;
    }

    private boolean isSmallQuery(Lease lease, long bytes) {
        return lease.priority == MemoryPriority.QUERY && lease.heldBytes + bytes <= smallQueryReserveBytes / 2;
    }

    /**
     * Chooses the lease to revoke, if there is one. A lease can be revoked for a requester of a higher priority, or for
     * a smaller requester of the same priority. Small queries that fit in the reserve are spared.
     */
    private @Nullable Lease chooseVictim(Lease requester, long bytes) {
        long size = requester.heldBytes + bytes;
        return revocableLeases.stream()
                .filter(other -> !other.revoked && !other.equals(requester))
                .filter(other -> other.priority == requester.priority
                        ? other.heldBytes > size || (other.heldBytes == size && size <= MIN_REVOKED_BYTES)
                        : other.priority.compareTo(requester.priority) < 0
                                && other.heldBytes >= Math.min(size, MIN_REVOKED_BYTES))
                .min(REVOCATION_ORDER)
                .filter(first -> !fitsInReserve(first, 0))
                .orElse(null);
    }

    /** Waits until some lease releases memory or is revoked. Returns false if the deadline had already passed. */
    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private boolean awaitRelease(long deadlineNanos) {
        long nanos = deadlineNanos - System.nanoTime();
        try {
            NANOSECONDS.timedWait(this, nanos);
            return nanos > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static ApiException tooLarge(long maxBytes) {
        return new ApiException(
                ApiException.Code.QUERY_TOO_LARGE,
                "The request needs more than the " + (maxBytes >> 20) + " MB that one may have. " + ASK_FOR_LESS);
    }

    /**
     * The error for a lease that lost its memory, or cannot get it, because of other work.
     *
     * <p>A request that is large itself is told to ask for less, since a retry is unlikely to help. Maintenance is
     * always told to retry: it reacts to "too large" by leaving a dimension out of a rollup, which a passing burst of
     * events must not cause.
     */
    private synchronized ApiException crowdedOut(Lease lease, long bytes) {
        long size = lease.heldBytes + bytes;
        if (lease.priority.isRevocable() && size > capacityBytes / 4) {
            return new ApiException(
                    ApiException.Code.QUERY_TOO_LARGE,
                    "The request needs " + (size >> 20) + " MB or more, which other work does not leave it. "
                            + ASK_FOR_LESS);
        }
        return new ApiException(
                ApiException.Code.UNAVAILABLE, "Other work is using the memory that this needs. Try again.");
    }
}
