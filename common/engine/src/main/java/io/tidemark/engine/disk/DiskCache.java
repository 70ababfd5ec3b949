package io.tidemark.engine.disk;

import io.tidemark.memory.MemoryBudget;
import io.tidemark.storage.catalog.Manifest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * A replica's files of decoded data. Queries {@linkplain #of read and add to them}. Whoever owns the cache must
 * {@linkplain #sweep sweep} each site after its data has changed, so that nothing erased or expired stays on the disk.
 *
 * <p>Nothing is synced to disk, since a file that a crash has cut short or garbled fails its checks and is made again.
 */
public final class DiskCache implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(DiskCache.class);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(10);
    private static final int LOCK_COUNT = 64;

    /** Queries can name any number of props, and each adds entries. A dashboard needs about fifty. */
    private static final int MAX_ENTRIES_PER_FILE = 500;

    private final CacheFolder folder;
    private final OpenFiles openFiles;
    private final DiskSpace space;

    /** A file is mapped or appended to under the lock that its hash picks, so that nobody maps half an entry. */
    private final Object[] locks =
            Stream.generate(Object::new).limit(LOCK_COUNT).toArray();

    /** The revision that a site was last swept at. A site is absent if it has been written to since. */
    private final Map<Long, Long> sweptRevisions = new ConcurrentHashMap<>();

    /** Snapshots from before these revisions may hold erased events, and must add nothing. */
    private final Map<Long, Long> fences = new ConcurrentHashMap<>();

    private volatile long nextWarningNanos = System.nanoTime();

    /** Takes over the files that an earlier process left in {@code parent}. They need sweeping. */
    public DiskCache(Path parent, long maxBytes, MemoryBudget budget) throws IOException {
        this.folder = CacheFolder.claim(parent);
        this.openFiles = new OpenFiles(budget);
        this.space =
                new DiskSpace(folder, maxBytes, (siteId, file) -> delete(new OpenFiles.Key(siteId, file.getName())));
        space.trim();
    }

    /** The cache as a snapshot of a site at this revision may use it. */
    public SiteFiles of(long siteId, long revision) {
        space.markUsed(siteId);
        return new SiteFiles() {
            @Override
            public CacheFile open(FileName name) {
                return DiskCache.this.open(new OpenFiles.Key(siteId, name.toString()));
            }

            @Override
            public boolean append(FileName name, NewEntries entries) {
                return DiskCache.this.append(new OpenFiles.Key(siteId, name.toString()), entries, revision);
            }
        };
    }

    /** What its files take on the disk. */
    public long bytes() {
        return space.bytes();
    }

    /** The sites that may have files. */
    public Set<Long> siteIds() {
        return space.siteIds();
    }

    /** Whether a site that is now at this revision may have files that are out of date. */
    public boolean needsSweep(long siteId, long revision) {
        return !Long.valueOf(revision).equals(sweptRevisions.get(siteId));
    }

    /** Deletes the files of all segments and rollups that the manifest no longer has. */
    public void sweep(long siteId, Manifest manifest) {
        sweptRevisions.put(siteId, manifest.revision());
        Set<String> current = FileName.currentIn(manifest);
        space.deleteIf(siteId, file -> !current.contains(file.getName()));
    }

    /** As {@link #sweep}, and also keeps queries that are still running from putting anything back. */
    public void purge(long siteId, Manifest manifest) {
        fences.merge(siteId, manifest.revision(), Math::max);
        sweep(siteId, manifest);
    }

    /** Deletes all files of a site that has been deleted. */
    public void removeSite(long siteId) {
        fences.put(siteId, Long.MAX_VALUE);
        space.removeSite(siteId);
        sweptRevisions.remove(siteId);
    }

    /** Frees the space of files that someone else has deleted, and gives up space if the disk is nearly full. */
    public void trim() {
        openFiles.closeIf(key -> !fileOf(key).exists());
        space.trim();
    }

    /** Deletes the files of other processes that were given the same folder, and have stopped since. */
    public void deleteAbandoned() {
        try {
            folder.deleteAbandoned();
        } catch (IOException failure) {
            LOG.warnf("The disk cache's files of a stopped process could not be deleted: %s", failure);
        }
    }

    @Override
    public void close() throws IOException {
        openFiles.closeIf(key -> true);
        folder.close();
    }

    private CacheFile open(OpenFiles.Key key) {
        CacheFile known = openFiles.find(key);
        if (known != null) {
            return known;
        }
        synchronized (lockOf(key)) {
            try {
                known = openFiles.find(key);
                return known != null ? known : openFiles.map(key, fileOf(key), this::discardDamaged);
            } catch (IOException failure) {
                discard(key, failure.toString());
                return CacheFile.EMPTY;
            }
        }
    }

    private boolean append(OpenFiles.Key key, NewEntries entries, long revision) {
        synchronized (lockOf(key)) {
            EntryWriter added;
            try (CacheFile existing = open(key)) {
                boolean startsAfresh = existing.entryCount() >= MAX_ENTRIES_PER_FILE;
                if (startsAfresh) {
                    delete(key);
                }
                added = entries.encode(key.name(), startsAfresh ? CacheFile.EMPTY : existing);
            }
            if (added.size() == 0) {
                return true;
            }
            File file = fileOf(key);
            if (isFenced(key, revision) || !space.reserve(key.siteId(), file, added.size())) {
                return false;
            }
            try {
                folder.append(file, added.pieces());
                // A purge that began during the write may have missed this file.
                if (isFenced(key, revision)) {
                    delete(key);
                }
                return true;
            } catch (IOException failure) {
                discard(key, failure.toString());
                return false;
            } finally {
                openFiles.close(key);
                sweptRevisions.remove(key.siteId());
            }
        }
    }

    private boolean isFenced(OpenFiles.Key key, long revision) {
        return revision < fences.getOrDefault(key.siteId(), 0L);
    }

    private void discardDamaged(OpenFiles.Key key) {
        discard(key, "It is damaged.");
    }

    private void discard(OpenFiles.Key key, String reason) {
        delete(key);
        sweptRevisions.remove(key.siteId());
        if (System.nanoTime() - nextWarningNanos >= 0) {
            nextWarningNanos = System.nanoTime() + WARNING_INTERVAL.toNanos();
            LOG.warnf("The disk cache cannot use %s, so its data is read from PostgreSQL. %s", fileOf(key), reason);
        }
    }

    private void delete(OpenFiles.Key key) {
        fileOf(key).delete();
        openFiles.close(key);
    }

    private File fileOf(OpenFiles.Key key) {
        return folder.file(key.siteId(), key.name());
    }

    private Object lockOf(OpenFiles.Key key) {
        return locks[Math.floorMod(key.hashCode(), LOCK_COUNT)];
    }
}
