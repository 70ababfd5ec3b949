package io.tidemark.engine.disk;

import static java.lang.invoke.MethodType.methodType;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A file that is mapped into memory for as long as anyone uses it. Reading its bytes after the last {@link #release}
 * would crash the JVM.
 *
 * <p>Java would leave unmapping to the garbage collector, which may not come for days. Until then a deleted file would
 * keep its disk space and its contents, and the process could run out of mappings. So the users are counted.
 */
final class MappedFile {
    private static final MethodHandle UNMAP = findUnmap();

    private final File file;
    private final long modifiedMillis;
    private final ByteBuffer bytes;
    private final AtomicInteger users = new AtomicInteger(1);

    /** The caller is the first user. */
    MappedFile(File file) throws IOException {
        this.file = file;
        this.modifiedMillis = file.lastModified();
        try (RandomAccessFile opened = new RandomAccessFile(file, "r")) {
            long length = Math.min(opened.length(), Integer.MAX_VALUE);
            this.bytes = opened.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, length);
        }
    }

    ByteBuffer bytes() {
        return bytes.duplicate();
    }

    /** False if the file has been written to or deleted since it was mapped. */
    boolean isUnchanged() {
        return file.lastModified() == modifiedMillis;
    }

    /** Adds a user, unless the file has been unmapped already. */
    boolean retain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            try {
                UNMAP.invokeExact(bytes);
            } catch (Throwable e) {
                throw new IllegalStateException("Cannot unmap " + file, e);
            }
        }
    }

    /** Java 17 has no public way to unmap a file. Kafka and Lucene use this one too. */
    private static MethodHandle findUnmap() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.lookup()
                    .findVirtual(unsafe, "invokeCleaner", methodType(void.class, ByteBuffer.class))
                    .bindTo(instance.get(null));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM cannot unmap files. Turn the disk cache off.", e);
        }
    }
}
