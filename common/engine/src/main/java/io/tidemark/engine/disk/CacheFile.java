package io.tidemark.engine.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one file of the disk cache, as they were when it was opened. Thread-safe. Whoever opens it must close
 * it, and must not use its {@linkplain #view views} afterwards.
 *
 * <p><b>Format.</b> Entries back to back, so that a file grows by appending. An entry is three items of an {@link
 * EntryWriter}: its name, a checksum, and its value. The checksum is a CRC-32C of the file's name, the entry's name and
 * the value. It is checked when an entry is first read, so a query pays only for the entries that it uses.
 */
public final class CacheFile implements AutoCloseable {
    /** Stands for a file that does not exist. */
    public static final CacheFile EMPTY = new CacheFile("", null, () -> {});

    /** The heap that an entry's name, its places in the maps, and its view take. */
    private static final long ENTRY_BYTES = 350;

    private final String fileName;
    private final @Nullable MappedFile mapped;
    private final Runnable onDamaged;
    private final Map<String, Entry> entriesByName = new HashMap<>();
    private final Map<EntryKey<?>, Object> views = new ConcurrentHashMap<>();

    private record Entry(int checksum, ByteBuffer value) {}

    private CacheFile(String fileName, @Nullable MappedFile mapped, Runnable onDamaged) {
        this.fileName = fileName;
        this.mapped = mapped;
        this.onDamaged = onDamaged;
    }

    /**
     * Lists a file's entries, and takes over the caller's use of the mapping.
     *
     * @param onDamaged runs whenever the file turns out to be cut short or corrupt
     */
    static CacheFile of(String fileName, MappedFile mapped, Runnable onDamaged) {
        CacheFile file = new CacheFile(fileName, mapped, onDamaged);
        try {
            for (EntryReader in = new EntryReader(mapped.bytes()); in.hasRemaining(); ) {
                file.entriesByName.put(new String(in.copyBytes(), UTF_8), new Entry(in.getInt(), in.getBytes()));
            }
            return file;
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException malformed) {
            file.close();
            onDamaged.run();
            return EMPTY;
        }
    }

    /** Adds the bytes of an entry to {@code out}. */
    static <T> void writeEntry(String fileName, EntryKey<T> key, T value, EntryWriter out) {
        EntryWriter content = new EntryWriter();
        key.write(value, content);
        out.putBytes(key.name().getBytes(UTF_8))
                .putInt(checksum(fileName, key.name(), content.pieces()))
                .putAll(content);
    }

    public boolean has(EntryKey<?> key) {
        return !entriesByName.isEmpty() && (views.containsKey(key) || entriesByName.containsKey(key.name()));
    }

    /** As {@link #read}, for a value that is a small view of the mapped bytes. It is kept for the next call. */
    @SuppressWarnings("unchecked") // A key determines the type of its value.
    public <T> @Nullable T view(EntryKey<T> key) {
        T view = (T) views.get(key);
        if (view == null) {
            view = read(key);
            if (view != null) {
                views.put(key, view);
            }
        }
        return view;
    }

    /** An entry's value, or null if it is absent or damaged. */
    public <T> @Nullable T read(EntryKey<T> key) {
        if (entriesByName.isEmpty()) {
            return null;
        }
        String name = key.name();
        Entry entry = entriesByName.get(name);
        if (entry == null) {
            return null;
        }
        if (checksum(fileName, name, List.of(entry.value)) != entry.checksum) {
            onDamaged.run();
            return null;
        }
        return key.read(new EntryReader(entry.value.duplicate()));
    }

    /** The size of an entry's value, or 0 if it is absent. */
    public long bytesOf(EntryKey<?> key) {
        Entry entry = entriesByName.get(key.name());
        return entry == null ? 0 : entry.value.capacity();
    }

    /** Adds a user, who must close the file. False if it has been unmapped, or has changed on disk. */
    boolean retainIfUnchanged() {
        return mapped != null && mapped.isUnchanged() && mapped.retain();
    }

    int entryCount() {
        return entriesByName.size();
    }

    long memoryBytes() {
        return ENTRY_BYTES * (1 + entriesByName.size());
    }

    @Override
    public void close() {
        if (mapped != null) {
            mapped.release();
        }
    }

    private static int checksum(String fileName, String entryName, Iterable<ByteBuffer> value) {
        CRC32C crc = new CRC32C();
        crc.update(fileName.getBytes(UTF_8));
        crc.update(entryName.getBytes(UTF_8));
        value.forEach(piece -> crc.update(piece.duplicate()));
        return (int) crc.getValue();
    }
}
