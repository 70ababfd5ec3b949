package io.tidemark.storage.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.model.event.Event;
import io.tidemark.model.event.Field;
import io.tidemark.model.time.TimeParser;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.FormatException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.kafka.common.utils.ByteUtils;

/**
 * The value of a Kafka record: a batch of events of one site. Numbers after a colon are sizes in bytes, braces repeat,
 * and brackets depend on the flags. A name or text is a varint length followed by UTF-8.
 *
 * <pre>
 * CRC-32C of the rest:4  version:1  site:8
 * fields:varint  { name  values:varint { text } }
 * events:varint  { flags:1  time since the one before:varlong  [visitor:8]  [id:8]  cells:varint { field  value } }
 * </pre>
 *
 * <p>A cell is two varints: the index of a field, from 0, and the index of one of its values, from 1. The checksum
 * comes first in every version, so that a corrupt record is never mistaken for one of a newer version.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
public record EventRecord(long siteId, EventBatch events) {
    /**
     * Version 2 is encoded like version 1, but may have the field {@code hash_key}. A worker of release 0.1 stops at
     * such a record until it is upgraded, instead of discarding it as corrupt.
     */
    private static final int VERSION = 2;

    private static final int HAS_VISITOR = 1;
    private static final int HAS_ID = 2;
    private static final int MAX_VARINT_BYTES = 5;
    private static final int MIN_CELL_BYTES = 2;
    /** More than the header and two counts take, and more than the flags, time, visitor and id of an event. */
    private static final long MAX_FIXED_BYTES = 32;

    public byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(maxEncodedBytes());
        out.putInt(0).put(version()).putLong(siteId);
        writeCount(events.fieldCount(), out);
        for (int field = 0; field < events.fieldCount(); field++) {
            byte[] name = events.fieldName(field).getBytes(UTF_8);
            writeCount(name.length, out);
            out.put(name);
            writeValues(events.values(field), out);
        }
        writeCount(events.size(), out);
        for (int event = 0; event < events.size(); event++) {
            writeEvent(event, out);
        }
        out.putInt(0, checksum(out.array(), out.position()));
        return Arrays.copyOf(out.array(), out.position());
    }

    /**
     * Decodes and validates a record.
     *
     * @throws FormatException if it is corrupt, or of a newer version
     */
    public static EventRecord decode(byte[] bytes) {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            FormatException.check(in.getInt() == checksum(bytes, bytes.length), "the checksum does not match");
            FormatException.checkVersion("A Kafka record", in.get(), VERSION);
            long siteId = in.getLong();
            EventBatch events = new EventBatch();
            for (int field = 0, fields = readCount(in); field < fields; field++) {
                byte[] name = new byte[readCount(in)];
                in.get(name);
                String label = new String(name, UTF_8);
                FormatException.check(Field.isProp(label) || Field.named(label) != null, "a field is unknown");
                FormatException.check(events.fieldNumber(label) == field, "a field is repeated");
                readValues(in, events.values(field));
            }
            int eventCount = readCount(in);
            long maxCells = Math.min((long) eventCount * events.fieldCount(), in.remaining() / MIN_CELL_BYTES);
            events.ensureRoom(eventCount, (int) maxCells);
            for (int left = eventCount; left > 0; left--) {
                readEvent(in, events);
            }
            FormatException.check(!in.hasRemaining(), "bytes follow the last event");
            return new EventRecord(siteId, events);
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw FormatException.corrupt("the record ends early");
        }
    }

    /**
     * The lowest version that can hold these events, so that release 0.1 can read every record whose fields it knows.
     */
    private byte version() {
        for (int field = 0; field < events.fieldCount(); field++) {
            if (events.fieldName(field).equals(Field.HASH_KEY.label())) {
                return VERSION;
            }
        }
        return 1;
    }

    private static void writeValues(Dictionary values, ByteBuffer out) {
        writeCount(values.size() - 1, out);
        for (int id = 1; id < values.size(); id++) {
            writeCount(values.length(id), out);
            out.position(values.copy(id, out.array(), out.position()));
        }
    }

    private static void readValues(ByteBuffer in, Dictionary values) {
        for (int id = 1, count = readCount(in); id <= count; id++) {
            int length = readCount(in);
            int end = in.position() + length;
            FormatException.check(length > 0, "a value is empty");
            FormatException.check(values.add(in.array(), in.position(), end) == id, "a value is repeated");
            in.position(end);
        }
    }

    private void writeEvent(int event, ByteBuffer out) {
        boolean hasVisitor = events.visitor(event) != Event.NONE;
        boolean hasId = events.id(event) != Event.NONE;
        out.put((byte) ((hasVisitor ? HAS_VISITOR : 0) | (hasId ? HAS_ID : 0)));
        ByteUtils.writeVarlong(events.time(event) - (event == 0 ? 0 : events.time(event - 1)), out);
        if (hasVisitor) {
            out.putLong(events.visitor(event));
        }
        if (hasId) {
            out.putLong(events.id(event));
        }
        int end = events.endCell(event);
        writeCount(end - events.firstCell(event), out);
        for (int cell = events.firstCell(event); cell < end; cell++) {
            writeCount(events.cellField(cell), out);
            writeCount(events.cellValue(cell), out);
        }
    }

    private static void readEvent(ByteBuffer in, EventBatch events) {
        int flags = in.get();
        long time = ByteUtils.readVarlong(in) + (events.size() == 0 ? 0 : events.time(events.size() - 1));
        FormatException.check(time >= TimeParser.MIN_MILLIS && time <= TimeParser.MAX_MILLIS, "a time is out of range");
        long visitor = (flags & HAS_VISITOR) == 0 ? Event.NONE : in.getLong();
        long id = (flags & HAS_ID) == 0 ? Event.NONE : in.getLong();
        events.beginEvent(time, visitor, id);
        for (int left = readCount(in); left > 0; left--) {
            int field = ByteUtils.readUnsignedVarint(in);
            int value = ByteUtils.readUnsignedVarint(in);
            FormatException.check(field >= 0 && field < events.fieldCount(), "a cell has no field");
            FormatException.check(value > 0 && value < events.values(field).size(), "a cell has no value");
            events.addCell(field, value);
        }
    }

    private int maxEncodedBytes() {
        long size = MAX_FIXED_BYTES + (MAX_FIXED_BYTES + MAX_VARINT_BYTES) * events.size();
        size += 2L * MAX_VARINT_BYTES * events.cellCount();
        for (int field = 0; field < events.fieldCount(); field++) {
            Dictionary values = events.values(field);
            // A Java char takes at most three bytes in UTF-8.
            size += 3L * events.fieldName(field).length() + 2 * MAX_VARINT_BYTES;
            for (int id = 1; id < values.size(); id++) {
                size += MAX_VARINT_BYTES + values.length(id);
            }
        }
        return Math.toIntExact(size);
    }

    private static void writeCount(int count, ByteBuffer out) {
        ByteUtils.writeUnsignedVarint(count, out);
    }

    /** Everything that is counted takes at least one byte, so a damaged count cannot cause a large allocation. */
    private static int readCount(ByteBuffer in) {
        int count = ByteUtils.readUnsignedVarint(in);
        FormatException.check(count >= 0 && count <= in.remaining(), "a count exceeds the record");
        return count;
    }

    private static int checksum(byte[] bytes, int end) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, Integer.BYTES, end - Integer.BYTES);
        return (int) crc.getValue();
    }
}
