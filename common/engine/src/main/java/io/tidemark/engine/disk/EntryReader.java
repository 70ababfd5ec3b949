package io.tidemark.engine.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.tidemark.storage.column.IntColumn;
import java.nio.ByteBuffer;

/** Reads what an {@link EntryWriter} wrote. Buffers and columns are views, valid only while their file is open. */
public final class EntryReader {
    private final ByteBuffer bytes;

    EntryReader(ByteBuffer bytes) {
        this.bytes = bytes.order(LITTLE_ENDIAN);
    }

    public int getInt() {
        return (int) bytes.getLong();
    }

    /** A little-endian view. */
    public ByteBuffer getBytes() {
        int length = getInt();
        ByteBuffer view = bytes.slice(bytes.position(), length).order(LITTLE_ENDIAN);
        bytes.position(bytes.position() + length + EntryWriter.padding(length));
        return view;
    }

    /** A copy on the heap, which outlasts the file. */
    public byte[] copyBytes() {
        ByteBuffer view = getBytes();
        byte[] copy = new byte[view.remaining()];
        view.get(copy);
        return copy;
    }

    public IntColumn getColumn() {
        int limit = getInt();
        return IntColumn.wrap(getBytes(), limit);
    }

    boolean hasRemaining() {
        return bytes.hasRemaining();
    }
}
