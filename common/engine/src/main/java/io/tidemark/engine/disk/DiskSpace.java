package io.tidemark.engine.disk;

import static java.util.Comparator.comparingLong;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the disk cache within its bound, and chooses what to delete. Thread-safe.
 *
 * <p>The site that was viewed longest ago loses its files first, beginning with its oldest days. A site makes room among
 * its own files only for newer days. A site that is larger than the whole cache therefore keeps its latest days there.
 * If the least recently used file were evicted, each scan of such a site would push out just what the next one needs.
 *
 * <p>Only a total for each site is held in memory. It is counted afresh whenever the site's folder is listed, which also
 * corrects for files that someone else has deleted.
 */
final class DiskSpace {
    /** The cache leaves a tenth of its file system free, or this much if that is less. PostgreSQL may share the disk. */
    private static final long MAX_SPARED_BYTES = 5L << 30;

    private static final int BLOCK_BYTES = 4_096;

    /** Evicting frees one part in this many of the bound beyond what is needed, so that it is rarely necessary. */
    private static final int SLACK_DIVISOR = 32;

    private final CacheFolder folder;
    private final long maxBytes;
    private final BiConsumer<Long, File> delete;
    private final Map<Long, Usage> usageBySiteId = new ConcurrentHashMap<>();
    private final AtomicLong uses = new AtomicLong();
    private long bytes;

    private static final class Usage {
        long bytes;

        @Nullable
        File oldest;

        volatile long lastUse;
    }

    /** {@code delete} removes one file of a site. */
    DiskSpace(CacheFolder folder, long maxBytes, BiConsumer<Long, File> delete) {
        this.folder = folder;
        this.maxBytes = maxBytes;
        this.delete = delete;
        folder.siteIds().forEach(siteId -> deleteIf(siteId, file -> false));
    }

    synchronized long bytes() {
        return bytes;
    }

    /** The sites that may have files. */
    Set<Long> siteIds() {
        return Set.copyOf(usageBySiteId.keySet());
    }

    void markUsed(long siteId) {
        Usage usage = usageBySiteId.get(siteId);
        if (usage != null) {
            usage.lastUse = uses.incrementAndGet();
        }
    }

    /** Makes room for a file to grow, and counts that as taken. False if there is no room to be had. */
    synchronized boolean reserve(long siteId, File file, long moreBytes) {
        long length = file.length();
        long needed = onDisk(length + moreBytes) - onDisk(length);
        long limit = limit();
        // Java cannot map a file of more than 2 GB.
        if (needed > limit || length + moreBytes > Integer.MAX_VALUE) {
            return false;
        }
        Usage usage = usageOf(siteId);
        markUsed(siteId);
        long target = limit - needed - limit / SLACK_DIVISOR;
        if (bytes + needed > limit) {
            leastRecentlyUsedFirst().stream()
                    .filter(other -> other != siteId)
                    .forEach(other -> shrink(other, target, any -> true));
        }
        if (bytes + needed > limit && usage.oldest != null && usage.oldest.compareTo(file) < 0) {
            shrink(siteId, target, own -> own.compareTo(file) < 0);
        }
        if (bytes + needed > limit) {
            return false;
        }
        add(usage, file, needed);
        return true;
    }

    /** Gives up space if the file system has filled, or the bound is lower than before the restart. */
    synchronized void trim() {
        long limit = limit();
        if (bytes > limit) {
            leastRecentlyUsedFirst().forEach(siteId -> shrink(siteId, limit, any -> true));
        }
    }

    /** Offers a site's files to a test, from the oldest on, and deletes those that pass it. */
    synchronized void deleteIf(long siteId, Predicate<File> test) {
        Usage usage = usageOf(siteId);
        List<File> files = folder.filesOf(siteId);
        add(usage, null, files.stream().mapToLong(file -> onDisk(file.length())).sum() - usage.bytes);
        usage.oldest = null;
        for (File file : files) {
            if (test.test(file)) {
                add(usage, null, -onDisk(file.length()));
                delete.accept(siteId, file);
            } else {
                add(usage, file, 0);
            }
        }
    }

    synchronized void removeSite(long siteId) {
        deleteIf(siteId, any -> true);
        folder.deleteSite(siteId);
        usageBySiteId.remove(siteId);
    }

    private void shrink(long siteId, long targetBytes, Predicate<File> mayDelete) {
        if (bytes > targetBytes && usageOf(siteId).bytes > 0) {
            deleteIf(siteId, file -> bytes > targetBytes && mayDelete.test(file));
        }
    }

    private void add(Usage usage, @Nullable File existing, long moreBytes) {
        usage.bytes += moreBytes;
        bytes += moreBytes;
        if (existing != null && (usage.oldest == null || existing.compareTo(usage.oldest) < 0)) {
            usage.oldest = existing;
        }
    }

    private Usage usageOf(long siteId) {
        return usageBySiteId.computeIfAbsent(siteId, absent -> new Usage());
    }

    private List<Long> leastRecentlyUsedFirst() {
        // The times are copied first, because a sort fails if they change under it.
        return usageBySiteId.entrySet().stream()
                .map(site -> Map.entry(site.getKey(), site.getValue().lastUse))
                .sorted(comparingLong(Map.Entry::getValue))
                .map(Map.Entry::getKey)
                .toList();
    }

    private long limit() {
        File volume = folder.volume();
        long spared = Math.min(MAX_SPARED_BYTES, volume.getTotalSpace() / 10);
        return Math.max(0, Math.min(maxBytes, bytes + volume.getUsableSpace() - spared));
    }

    private static long onDisk(long length) {
        return length + Math.floorMod(-length, BLOCK_BYTES);
    }
}
