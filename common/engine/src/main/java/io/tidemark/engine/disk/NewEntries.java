package io.tidemark.engine.disk;

import java.util.HashMap;
import java.util.Map;

/** Values that are to be added to one {@link CacheFile} together. Not thread-safe. */
public final class NewEntries {
    private final Map<EntryKey<?>, Object> values = new HashMap<>();

    public <T> void add(EntryKey<T> key, T value) {
        values.put(key, value);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** The bytes to append to a file. Entries that it already has are left out. */
    @SuppressWarnings("unchecked") // add() pairs each key with a value of its type.
    EntryWriter encode(String fileName, CacheFile existing) {
        EntryWriter out = new EntryWriter();
        values.forEach((key, value) -> {
            if (!existing.has(key)) {
                CacheFile.writeEntry(fileName, (EntryKey<Object>) key, value, out);
            }
        });
        return out;
    }
}
