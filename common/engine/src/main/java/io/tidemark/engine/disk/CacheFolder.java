package io.tidemark.engine.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of one process's disk cache, which only their owner can read. They lie at {@code
 * process-N/format-V/SITE/FILE}. A process locks the first {@code process-N} that is free, so it finds its files again
 * after a restart, and several processes can be given the same folder.
 */
final class CacheFolder implements AutoCloseable {
    /**
     * Raise this whenever an entry's layout or meaning changes, such as by new rules for visits or channels. The files
     * of other versions are deleted at the start.
     */
    static final int FORMAT = 1;

    private static final String PROCESS = "process-";
    private static final String FORMAT_PREFIX = "format-";
    private static final Set<PosixFilePermission> PRIVATE_FOLDER = fromString("rwx------");
    private static final Set<PosixFilePermission> PRIVATE_FILE = fromString("rw-------");
    private static final int WRITE_BUFFER_BYTES = 64 << 10;

    private final FileChannel lock;
    private final Path parent;
    private final Path own;
    private final Path root;

    private CacheFolder(FileChannel lock, Path parent, Path own) {
        this.lock = lock;
        this.parent = parent;
        this.own = own;
        this.root = own.resolve(FORMAT_PREFIX + FORMAT);
    }

    static CacheFolder claim(Path parent) throws IOException {
        FileChannel lock = null;
        Path own = parent;
        for (int number = 0; lock == null; number++) {
            own = parent.resolve(PROCESS + number);
            lock = tryLock(own);
        }
        CacheFolder folder = new CacheFolder(lock, parent, own);
        folder.deleteFormatsIn(own);
        folder.deleteAbandoned();
        return folder;
    }

    /** Deletes the files of processes that have stopped, which would otherwise outlast every erasure. */
    void deleteAbandoned() throws IOException {
        for (File other : childrenOf(parent, PROCESS + "\\d+")) {
            try (FileChannel abandoned = other.toPath().equals(own) ? null : tryLock(other.toPath())) {
                if (abandoned != null) {
                    deleteFormatsIn(other.toPath());
                }
            }
        }
    }

    List<Long> siteIds() {
        return childrenOf(root, "-?\\d+").stream()
                .map(site -> Long.valueOf(site.getName()))
                .toList();
    }

    /** A site's files, from the oldest data to the newest. */
    List<File> filesOf(long siteId) {
        return childrenOf(folderOf(siteId), ".*");
    }

    File file(long siteId, String name) {
        return folderOf(siteId).resolve(name).toFile();
    }

    /** The folders are made again each time that they are missing, since anyone may delete them at any moment. */
    void append(File file, List<ByteBuffer> pieces) throws IOException {
        if (!file.getParentFile().exists()) {
            Files.createDirectories(file.toPath().getParent(), asFileAttribute(PRIVATE_FOLDER));
        }
        // Writing through a small buffer keeps Java from copying each piece whole into direct memory, and keeping that.
        try (OutputStream out = new BufferedOutputStream(
                        Channels.newOutputStream(Files.newByteChannel(
                                file.toPath(), Set.of(CREATE, APPEND), asFileAttribute(PRIVATE_FILE))),
                        WRITE_BUFFER_BYTES);
                WritableByteChannel channel = Channels.newChannel(out)) {
            for (ByteBuffer piece : pieces) {
                channel.write(piece);
            }
        }
    }

    void deleteSite(long siteId) {
        deleteTree(folderOf(siteId).toFile());
    }

    /** A file on the cache's file system, for asking about its free space. */
    File volume() {
        File existing = root.toFile();
        while (!existing.exists() && existing.getParentFile() != null) {
            existing = existing.getParentFile();
        }
        return existing;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private Path folderOf(long siteId) {
        return root.resolve(Long.toString(siteId));
    }

    /** Deletes all files in a process's folder, except this process's own of the current format. */
    private void deleteFormatsIn(Path process) {
        childrenOf(process, FORMAT_PREFIX + "\\d+").stream()
                .filter(format -> !format.toPath().equals(root))
                .forEach(CacheFolder::deleteTree);
    }

    /** Makes a folder private and locks it. Null if another process has it, or if it belongs to another user. */
    private static @Nullable FileChannel tryLock(Path folder) throws IOException {
        Files.createDirectories(folder, asFileAttribute(PRIVATE_FOLDER));
        if (!isOwn(folder)) {
            return null;
        }
        Files.setPosixFilePermissions(folder, PRIVATE_FOLDER);
        FileChannel channel =
                FileChannel.open(folder.resolve("lock"), Set.of(CREATE, WRITE), asFileAttribute(PRIVATE_FILE));
        try {
            if (channel.tryLock() != null) {
                return channel;
            }
        } catch (OverlappingFileLockException ignored) {
            // Another cache in this same process has it.
        }
        channel.close();
        return null;
    }

    /** In a shared temporary folder, someone else may have put a folder or a link there first. */
    private static boolean isOwn(Path folder) throws IOException {
        // A container's user may have no name, so a new file is the surest way to learn who this process is.
        Path probe = Files.createTempFile(folder.getParent(), "owner", null);
        try {
            return Files.isDirectory(folder, NOFOLLOW_LINKS)
                    && Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(probe));
        } finally {
            Files.delete(probe);
        }
    }

    /** Sorted by name, and empty if the folder is missing. */
    private static List<File> childrenOf(Path folder, String namePattern) {
        var matches = Pattern.compile(namePattern).asMatchPredicate();
        File[] children = folder.toFile().listFiles((ignored, name) -> matches.test(name));
        return Arrays.stream(Objects.requireNonNullElse(children, new File[0]))
                .sorted()
                .toList();
    }

    private static void deleteTree(File file) {
        if (Files.isDirectory(file.toPath(), NOFOLLOW_LINKS)) {
            childrenOf(file.toPath(), ".*").forEach(CacheFolder::deleteTree);
        }
        file.delete();
    }
}
