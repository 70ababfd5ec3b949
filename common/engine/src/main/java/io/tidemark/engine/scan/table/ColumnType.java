package io.tidemark.engine.scan.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.tidemark.engine.disk.EntryReader;
import io.tidemark.engine.disk.EntryWriter;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** How one type of column is laid out in the disk cache, and how much heap it takes when it is not there. */
record ColumnType<T>(BiConsumer<T, EntryWriter> writer, Function<EntryReader, T> reader, ToLongFunction<T> bytesOf) {
    static final ColumnType<IntColumn> INTS =
            new ColumnType<>((column, out) -> out.putColumn(column), EntryReader::getColumn, IntColumn::memoryBytes);

    static final ColumnType<Optional<IntColumn>> OPTIONAL_INTS = new ColumnType<>(
            (column, out) -> out.putInt(column.isPresent() ? 1 : 0).putColumn(column.orElse(IntColumn.ZEROS)),
            in -> in.getInt() == 1 ? Optional.of(in.getColumn()) : Optional.empty(),
            column -> column.map(IntColumn::memoryBytes).orElse(0L));

    static final ColumnType<IntBuffer> WIDE_INTS = new ColumnType<>(
            (ints, out) -> {
                ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * ints.capacity());
                bytes.order(LITTLE_ENDIAN).asIntBuffer().put(ints.duplicate());
                out.putBytes(bytes);
            },
            in -> in.getBytes().asIntBuffer(),
            ints -> (long) Integer.BYTES * ints.capacity());

    static final ColumnType<LongBuffer> LONGS = new ColumnType<>(
            (longs, out) -> {
                ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * longs.capacity());
                bytes.order(LITTLE_ENDIAN).asLongBuffer().put(longs.duplicate());
                out.putBytes(bytes);
            },
            in -> in.getBytes().asLongBuffer(),
            longs -> (long) Long.BYTES * longs.capacity());

    static final ColumnType<TextColumn> TEXTS = new ColumnType<>(
            (texts, out) ->
                    out.putBytes(texts.bytes()).putColumn(texts.endsByCode()).putInt(texts.size()),
            in -> new TextColumn(in.getBytes(), in.getColumn(), in.getInt()),
            TextColumn::memoryBytes);

    static final ColumnType<VisitIndex> VISITS =
            new ColumnType<>(VisitIndex::write, VisitIndex::read, VisitIndex::memoryBytes);

    static final ColumnType<HourIndex> HOURS =
            new ColumnType<>(HourIndex::write, HourIndex::read, HourIndex::memoryBytes);
}
