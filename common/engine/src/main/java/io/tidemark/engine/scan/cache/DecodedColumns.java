package io.tidemark.engine.scan.cache;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One cache entry on the heap: what has been decoded of an immutable table or rollup and is not in the disk cache, or
 * the result of a scan. It grows as queries ask for more columns. Thread-safe.
 *
 * <p>Values are of many types. Whoever chooses a key must always use it with the same type of value.
 */
public final class DecodedColumns {
    /** The memory that a value's key and map entry take. */
    private static final int ENTRY_OVERHEAD_BYTES = 120;

    private static final int EMPTY_BYTES = 4 * ENTRY_OVERHEAD_BYTES;

    private final Map<Object, Object> values = new ConcurrentHashMap<>();
    private final AtomicLong memoryBytes = new AtomicLong(EMPTY_BYTES);

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A key determines the type of its value.
    public <T> @Nullable T get(Object key) {
        return (T) values.get(key);
    }

    /** Takes no lock while it computes, so two threads may both do the work. Their results are interchangeable. */
    public <T> T computeIfAbsent(Object key, Supplier<T> compute, ToLongFunction<T> bytesOf) {
        T value = get(key);
        if (value == null) {
            value = compute.get();
            put(key, value, bytesOf.applyAsLong(value));
        }
        return value;
    }

    /** Stores a value unless the key has one already, and returns the value given. */
    public <T> T put(Object key, T value, long bytes) {
        if (values.putIfAbsent(key, value) == null) {
            memoryBytes.addAndGet(bytes + ENTRY_OVERHEAD_BYTES);
        }
        return value;
    }

    public long memoryBytes() {
        return memoryBytes.get();
    }
}
