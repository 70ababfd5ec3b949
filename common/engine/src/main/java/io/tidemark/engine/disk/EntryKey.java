package io.tidemark.engine.disk;

/**
 * Names one entry of a {@link CacheFile}, and knows how its value is laid out. Keys with the same name must be equal.
 *
 * @param <T> the type of the value
 */
public interface EntryKey<T> {
    String name();

    void write(T value, EntryWriter out);

    /** Reads in the order that {@link #write} wrote. */
    T read(EntryReader in);
}
