package io.tidemark.engine.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.engine.disk.CacheFile;
import io.tidemark.engine.disk.EntryKey;
import io.tidemark.engine.disk.EntryReader;
import io.tidemark.engine.disk.EntryWriter;
import io.tidemark.engine.disk.FileName;
import io.tidemark.engine.disk.NewEntries;
import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.engine.plan.RollupRead;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.rollup.RollupPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request's use of the disk cache for the rollups of days and months. Those of minutes and hours are small, and
 * mostly recent enough to change soon, so they are left out. Thread-safe.
 *
 * <p>All dimensions of a day or a month share a file. New rollups are collected until {@link #flush}, so that a
 * dashboard writes to each file once, and not once for each panel.
 */
final class RollupFiles {
    private static final long MAX_UNWRITTEN_BYTES = 4 << 20;

    private final SiteFiles files;
    private final SiteCalendar calendar;
    private final MemoryAccount account;
    private final Map<FileName, NewEntries> unwritten = new HashMap<>();
    private long unwrittenBytes;

    /** The entry that holds the parts of one dimension's rollup. */
    private record Dimension(String name) implements EntryKey<List<RollupPart>> {
        @Override
        public void write(List<RollupPart> parts, EntryWriter out) {
            out.putInt(parts.size());
            for (RollupPart part : parts) {
                out.putInt(part.vectors().size());
                part.vectors()
                        .forEach((vector, bytes) ->
                                out.putBytes(vector.getBytes(UTF_8)).putBytes(bytes));
                out.putBytes(part.slots()).putBytes(part.dictionary()).putBytes(part.codes());
            }
        }

        @Override
        public List<RollupPart> read(EntryReader in) {
            List<RollupPart> parts = new ArrayList<>();
            for (int partsLeft = in.getInt(); partsLeft > 0; partsLeft--) {
                Map<String, byte[]> vectors = new HashMap<>();
                for (int vectorsLeft = in.getInt(); vectorsLeft > 0; vectorsLeft--) {
                    vectors.put(new String(in.copyBytes(), UTF_8), in.copyBytes());
                }
                parts.add(new RollupPart(in.copyBytes(), in.copyBytes(), in.copyBytes(), vectors));
            }
            return parts;
        }
    }

    /** {@code account} is charged for the rollups that have not been written yet. */
    RollupFiles(SiteFiles files, SiteCalendar calendar, MemoryAccount account) {
        this.files = files;
        this.calendar = calendar;
        this.account = account;
    }

    boolean has(RollupRead.Key key) {
        try (CacheFile file = open(key)) {
            return file.has(new Dimension(key.dimension()));
        }
    }

    /** A copy of a rollup, for which {@code reader} is charged, or null if the disk cache lacks it. */
    @Nullable
    List<RollupPart> read(RollupRead.Key key, MemoryAccount reader) {
        Dimension entry = new Dimension(key.dimension());
        try (CacheFile file = open(key)) {
            reader.reserve(file.bytesOf(entry));
            return file.read(entry);
        }
    }

    void add(RollupRead.Key key, List<RollupPart> parts) {
        if (isKept(key)) {
            long bytes = parts.stream().mapToLong(RollupPart::memoryBytes).sum();
            account.reserve(bytes);
            collect(key, parts, bytes);
        }
    }

    synchronized void flush() {
        unwritten.forEach(files::append);
        unwritten.clear();
        account.release(unwrittenBytes);
        unwrittenBytes = 0;
    }

    private synchronized void collect(RollupRead.Key key, List<RollupPart> parts, long bytes) {
        unwritten.computeIfAbsent(nameOf(key), absent -> new NewEntries()).add(new Dimension(key.dimension()), parts);
        unwrittenBytes += bytes;
        if (unwrittenBytes > MAX_UNWRITTEN_BYTES) {
            flush();
        }
    }

    private CacheFile open(RollupRead.Key key) {
        return isKept(key) ? files.open(nameOf(key)) : CacheFile.EMPTY;
    }

    private boolean isKept(RollupRead.Key key) {
        return key.grain().hasVisits() && !files.equals(SiteFiles.NONE);
    }

    private FileName nameOf(RollupRead.Key key) {
        return FileName.ofRollups(key.grain(), calendar.dayOf(key.startMillis()), key.revision());
    }
}
