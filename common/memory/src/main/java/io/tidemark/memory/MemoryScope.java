package io.tidemark.memory;

import java.util.concurrent.atomic.AtomicLong;

/** Counts what is reserved through it from a parent account, so that all of it can be released in one call. */
public final class MemoryScope implements MemoryAccount, AutoCloseable {
    private final MemoryAccount parent;
    private final AtomicLong heldBytes = new AtomicLong();

    public MemoryScope(MemoryAccount parent) {
        this.parent = parent;
    }

    @Override
    public void reserve(long bytes) {
        parent.reserve(bytes);
        heldBytes.addAndGet(bytes);
    }

    public long bytes() {
        return heldBytes.get();
    }

    /** Releases everything that was reserved through this scope. The scope can then be used again. */
    @Override
    public void close() {
        long bytes = heldBytes.getAndSet(0);
        if (bytes != 0) {
            parent.release(bytes);
        }
    }
}
