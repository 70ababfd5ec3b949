package io.tidemark.engine.scan.table;

import static java.util.Objects.requireNonNull;

import io.tidemark.engine.disk.CacheFile;
import io.tidemark.engine.disk.NewEntries;
import io.tidemark.engine.scan.cache.DecodedColumns;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.storage.column.TextColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Finds each column of one {@link Table} in the disk cache or on the heap, or else computes it, at most once.
 *
 * <p>Computing one column often needs others: visits need times, visitors and names. Only a column that the scan itself
 * asked for is {@linkplain #save saved}. One that was merely needed on the way is kept for the life of the table object,
 * so that it does not take cache space from columns that queries read. Not thread-safe.
 */
final class ColumnMemoizer {
    /** Covers the temporary arrays of the column that needs the most, which is the {@link VisitIndex}. */
    private static final long WORKING_BYTES_PER_ROW = 40;

    private final CacheFile file;
    private final DecodedColumns heap;
    private final MemoryAccount account;
    private final Map<Object, Object> computedHere = new HashMap<>();
    private final Set<ColumnKey<?>> toSave = new HashSet<>();

    /** The columns that are being computed, each for the one before it. Empty when the caller is the scan. */
    private final List<Object> underWay = new ArrayList<>();

    /** {@code account} is charged for new columns until the scan of the table ends and a cache takes them over. */
    ColumnMemoizer(CacheFile file, DecodedColumns heap, MemoryAccount account) {
        this.file = file;
        this.heap = heap;
        this.account = account;
    }

    @SuppressWarnings("unchecked") // A key determines the type of its value.
    <T> T get(ColumnKey<T> key, int rowCount, Supplier<T> compute) {
        T value = (T) computedHere.get(key);
        if (value == null) {
            T cached = file.view(key);
            cached = cached != null ? cached : heap.get(key);
            if (cached != null) {
                return cached;
            }
            value = compute(key, rowCount, compute, key::bytesOf);
        }
        if (underWay.isEmpty()) {
            toSave.add(key);
        }
        return value;
    }

    /** As {@link #get}, for a column that has no place in the disk cache. */
    @SuppressWarnings("unchecked") // A key determines the type of its value.
    <T> T getOnHeap(Object key, int rowCount, Supplier<T> compute, ToLongFunction<T> bytesOf) {
        T value = heap.get(key);
        if (value != null) {
            return value;
        }
        value = (T) computedHere.get(key);
        value = value != null ? value : compute(key, rowCount, compute, bytesOf);
        return underWay.isEmpty() ? heap.put(key, value, bytesOf.applyAsLong(value)) : value;
    }

    /** The map of a field's codes to ids. {@code texts} is called only if the heap has none yet. */
    IdMap idMap(String field, Supplier<TextColumn> texts) {
        IdMap ids = heap.get(field);
        if (ids == null) {
            ids = new IdMap(texts.get().size());
            account.reserve(ids.memoryBytes());
            heap.put(field, ids, ids.memoryBytes());
        }
        return ids;
    }

    /** The columns for whose sake something is being read right now. */
    List<Object> underWay() {
        return underWay;
    }

    /** Offers the new columns to the disk cache, and keeps them on the heap if it does not take them. */
    void save(Predicate<NewEntries> appendToFile) {
        if (toSave.isEmpty()) {
            return;
        }
        NewEntries entries = new NewEntries();
        toSave.forEach(key -> addTo(entries, key));
        if (!appendToFile.test(entries)) {
            toSave.forEach(this::keepOnHeap);
        }
    }

    private <T> T compute(Object key, int rowCount, Supplier<T> compute, ToLongFunction<T> bytesOf) {
        // Nested computations share the outermost one's working memory.
        long workingBytes = underWay.isEmpty() ? WORKING_BYTES_PER_ROW * rowCount : 0;
        account.reserve(workingBytes);
        underWay.add(key);
        T value;
        try {
            value = compute.get();
        } finally {
            underWay.remove(underWay.size() - 1);
        }
        account.reserve(bytesOf.applyAsLong(value) - workingBytes);
        computedHere.put(key, value);
        return value;
    }

    private <T> void addTo(NewEntries entries, ColumnKey<T> key) {
        entries.add(key, computed(key));
    }

    private <T> void keepOnHeap(ColumnKey<T> key) {
        T column = computed(key);
        heap.put(key, column, key.bytesOf(column));
    }

    @SuppressWarnings("unchecked") // A key determines the type of its value.
    private <T> T computed(ColumnKey<T> key) {
        return (T) requireNonNull(computedHere.get(key));
    }
}
