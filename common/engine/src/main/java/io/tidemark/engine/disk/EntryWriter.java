package io.tidemark.engine.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.tidemark.storage.column.IntColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the bytes of one entry, without copying them. Each item starts at a multiple of eight bytes, so that numbers
 * in a mapped file are aligned. {@link EntryReader} reads them back.
 */
public final class EntryWriter {
    private final List<ByteBuffer> pieces = new ArrayList<>();
    private long size;

    EntryWriter() {}

    public EntryWriter putInt(int number) {
        return add(ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(0, number));
    }

    /** Adds the buffer's remaining bytes, and leaves its position as it is. */
    public EntryWriter putBytes(ByteBuffer bytes) {
        return putInt(bytes.remaining()).add(bytes.duplicate()).add(ByteBuffer.allocate(padding(bytes.remaining())));
    }

    public EntryWriter putBytes(byte[] bytes) {
        return putBytes(ByteBuffer.wrap(bytes));
    }

    public EntryWriter putColumn(IntColumn column) {
        return putInt(column.limit()).putBytes(column.bytes());
    }

    /** Adds what another writer has collected, as one item that is read with {@link EntryReader#getBytes}. */
    EntryWriter putAll(EntryWriter other) {
        putInt(Math.toIntExact(other.size));
        other.pieces.forEach(this::add);
        return this;
    }

    /** How many bytes it takes to reach the next multiple of eight. */
    static int padding(int length) {
        return Math.floorMod(-length, Long.BYTES);
    }

    List<ByteBuffer> pieces() {
        return pieces;
    }

    long size() {
        return size;
    }

    private EntryWriter add(ByteBuffer piece) {
        pieces.add(piece);
        size += piece.remaining();
        return this;
    }
}
