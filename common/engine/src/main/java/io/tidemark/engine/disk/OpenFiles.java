package io.tidemark.engine.disk;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.memory.BudgetedCache;
import io.tidemark.memory.CacheKind;
import io.tidemark.memory.MemoryBudget;
import java.io.File;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps files of the disk cache mapped between queries, so that each is listed and checked only once. */
final class OpenFiles {
    /** Linux allows a process 65,530 mappings by default, and the JVM stops if it cannot get one for itself. */
    private static final int MAX_FILES = 20_000;

    /** The lists of entries take at most one part in this many of the memory budget. */
    private static final int BUDGET_DIVISOR = 4;

    private final BudgetedCache<Key, CacheFile> files;

    record Key(long siteId, String name) {}

    OpenFiles(MemoryBudget budget) {
        long maxBytes = budget.capacity() / BUDGET_DIVISOR;
        Caffeine<Key, CacheFile> closing = Caffeine.newBuilder().removalListener((key, file, cause) -> {
            if (file != null) {
                file.close();
            }
        });
        this.files = new BudgetedCache<>(
                budget,
                CacheKind.DECODED_DATA,
                maxBytes,
                file -> Math.max(file.memoryBytes(), maxBytes / MAX_FILES),
                closing);
    }

    /** A file that is mapped already and has not changed since, or null. The caller must close it. */
    @Nullable
    CacheFile find(Key key) {
        CacheFile file = files.get(key);
        return file != null && file.retainIfUnchanged() ? file : null;
    }

    /** Maps a file, which nobody may be writing to. The caller must close it. */
    CacheFile map(Key key, File path, Consumer<Key> onDamaged) throws IOException {
        files.remove(key);
        if (path.length() == 0) {
            return CacheFile.EMPTY;
        }
        CacheFile file = CacheFile.of(key.name, new MappedFile(path), () -> onDamaged.accept(key));
        if (file.retainIfUnchanged()) {
            files.put(key, file);
            // Whoever deleted the file in the meantime found nothing here to close.
            if (!path.exists()) {
                files.remove(key);
            }
        }
        return file;
    }

    /** The file is unmapped once the queries that are reading it have finished. */
    void close(Key key) {
        files.remove(key);
    }

    void closeIf(Predicate<Key> test) {
        files.removeIf(test);
    }
}
