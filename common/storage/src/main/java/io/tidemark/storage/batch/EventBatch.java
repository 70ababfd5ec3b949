package io.tidemark.storage.batch;

import io.tidemark.model.event.Event;
import io.tidemark.model.event.Field;
import io.tidemark.storage.column.Dictionary;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Events in the order in which they were added, held in a few primitive arrays instead of an object each. Events are
 * identified by their index. Not thread-safe.
 *
 * <p>Besides its time, visitor and id, an event has one <em>cell</em> for each field that it has a value for. A cell is
 * the field's number in this batch, and the value's id in that field's {@link Dictionary}. The cells of all events lie
 * back to back, so the batch's size depends on the values present, however many different fields there are.
 */
public final class EventBatch {
    private static final Field[] BUILT_IN_FIELDS = Field.values();

    // What a cell, and an event's time, visitor and id, take once encoded.
    private static final long ENCODED_CELL_BYTES = 3;
    private static final long ENCODED_EVENT_BYTES = 3 * Long.BYTES;

    private final Map<String, Integer> fieldNumbersByName = new HashMap<>();

    // By field number.
    private final List<String> fieldNames = new ArrayList<>();
    private final List<Dictionary> dictionaries = new ArrayList<>();

    /** A built-in field's number plus one, or 0 if it has none yet. Spares {@link #add} a look-up by name. */
    private final int[] fieldNumbersByOrdinal = new int[BUILT_IN_FIELDS.length];

    // By event.
    private final LongArrayList times = new LongArrayList();
    private final LongArrayList visitors = new LongArrayList();
    private final LongArrayList ids = new LongArrayList();
    private final IntArrayList firstCells = new IntArrayList();

    // By cell.
    private final IntArrayList cellFields = new IntArrayList();
    private final IntArrayList cellValues = new IntArrayList();

    /** The size of the field names, and of the distinct values that came through {@link #addText}. */
    private long distinctTextBytes;

    public void add(Event event) {
        beginEvent(event.time, event.visitor, event.id);
        for (Field field : BUILT_IN_FIELDS) {
            String value = event.get(field);
            if (value != null) {
                if (fieldNumbersByOrdinal[field.ordinal()] == 0) {
                    fieldNumbersByOrdinal[field.ordinal()] = fieldNumber(field.label()) + 1;
                }
                addText(fieldNumbersByOrdinal[field.ordinal()] - 1, value);
            }
        }
        event.props().forEach((path, value) -> addText(fieldNumber(Field.PROPS + path), value));
    }

    /** Appends another batch's events. Each of its fields and distinct values is looked up here only once. */
    public void addAll(EventBatch other) {
        // Both translate the other batch's numbers into this one's: by its field, and then by its value's id.
        int[] ownFields = new int[other.fieldCount()];
        int[][] ownValues = new int[ownFields.length][];
        for (int field = 0; field < ownFields.length; field++) {
            ownFields[field] = fieldNumber(other.fieldName(field));
            ownValues[field] = addValues(ownFields[field], other.values(field));
        }
        int firstNewCell = cellFields.size();
        times.addAll(other.times);
        visitors.addAll(other.visitors);
        ids.addAll(other.ids);
        other.firstCells.forEach(cell -> firstCells.add(firstNewCell + cell));
        cellFields.addAll(other.cellFields);
        cellValues.addAll(other.cellValues);

        int[] fields = cellFields.elements();
        int[] values = cellValues.elements();
        for (int cell = firstNewCell, end = cellFields.size(); cell < end; cell++) {
            values[cell] = ownValues[fields[cell]][values[cell]];
            fields[cell] = ownFields[fields[cell]];
        }
    }

    /** Adds texts to a field's dictionary. Returns their ids there, indexed by their ids in {@code texts}. */
    private int[] addValues(int field, Dictionary texts) {
        Dictionary values = values(field);
        int[] ownIds = new int[texts.size()];
        for (int id = 1; id < ownIds.length; id++) {
            ownIds[id] = values.add(texts, id);
        }
        return ownIds;
    }

    /** Makes room for that many more events and cells, so that adding them does not copy the arrays again and again. */
    public void ensureRoom(int events, int cells) {
        times.ensureCapacity(size() + events);
        visitors.ensureCapacity(size() + events);
        ids.ensureCapacity(size() + events);
        firstCells.ensureCapacity(size() + events);
        cellFields.ensureCapacity(cellCount() + cells);
        cellValues.ensureCapacity(cellCount() + cells);
    }

    /** The events of several batches, in order. */
    public static EventBatch concat(List<EventBatch> batches) {
        EventBatch all = new EventBatch();
        all.ensureRoom(
                batches.stream().mapToInt(EventBatch::size).sum(),
                batches.stream().mapToInt(EventBatch::cellCount).sum());
        batches.forEach(all::addAll);
        return all;
    }

    /** Overwrites {@code event} with the event at {@code index}, and returns it. The inverse of {@link #add}. */
    public Event read(int index, Event event) {
        event.clear();
        event.time = time(index);
        event.visitor = visitor(index);
        event.id = id(index);
        for (int cell = firstCell(index), end = endCell(index); cell < end; cell++) {
            String name = fieldName(cellField(cell));
            Field field = Field.named(name);
            if (field == null) {
                event.setProp(name.substring(Field.PROPS.length()), cellText(cell));
            } else {
                event.set(field, cellText(cell));
            }
        }
        return event;
    }

    /** Starts an event. The cells that are added until the next call belong to it. */
    public void beginEvent(long time, long visitor, long id) {
        times.add(time);
        // Hashes are made positive, so that 0 (no visitor) sorts first in Java and in SQL. The mask clears the sign
        // bit, and setting the lowest bit keeps the result from being 0.
        visitors.add(visitor >= 0 ? visitor : (visitor & Long.MAX_VALUE) | 1);
        ids.add(id);
        firstCells.add(cellFields.size());
    }

    /** Gives the current event a value that is already in the field's {@linkplain #values dictionary}. */
    public void addCell(int field, int valueId) {
        cellFields.add(field);
        cellValues.add(valueId);
    }

    /** Gives the current event a value. */
    public void addText(int field, String text) {
        Dictionary values = values(field);
        int nextNewId = values.size();
        int valueId = values.add(text);
        if (valueId == nextNewId) {
            distinctTextBytes += values.length(valueId);
        }
        addCell(field, valueId);
    }

    /** The number of a field, which is added if it is new. */
    public int fieldNumber(String name) {
        return fieldNumbersByName.computeIfAbsent(name, newName -> {
            fieldNames.add(newName);
            dictionaries.add(new Dictionary());
            distinctTextBytes += newName.length();
            return fieldNames.size() - 1;
        });
    }

    /** Removes an event's visitor, so that it belongs to no visit. */
    public void forgetVisitor(int event) {
        visitors.set(event, Event.NONE);
    }

    /** The number of events. */
    public int size() {
        return times.size();
    }

    /** The number of cells of all events together. */
    public int cellCount() {
        return cellFields.size();
    }

    /** About how large the events given to {@link #add} are once encoded as a Kafka record. */
    public long approximateBytes() {
        return distinctTextBytes + ENCODED_CELL_BYTES * cellFields.size() + ENCODED_EVENT_BYTES * size();
    }

    /** The size of these events' values in UTF-8, counting a value again each time that it occurs. */
    public long textBytes(int[] events) {
        long bytes = 0;
        for (int event : events) {
            for (int cell = firstCell(event), end = endCell(event); cell < end; cell++) {
                bytes += values(cellField(cell)).length(cellValue(cell));
            }
        }
        return bytes;
    }

    /** In epoch milliseconds. */
    public long time(int event) {
        return times.getLong(event);
    }

    /** The visitor's hash, or {@link Event#NONE}. Never negative. */
    public long visitor(int event) {
        return visitors.getLong(event);
    }

    /** The hash by which a repeat of the event is recognised, or {@link Event#NONE}. */
    public long id(int event) {
        return ids.getLong(event);
    }

    public int firstCell(int event) {
        return firstCells.getInt(event);
    }

    /** The cell after an event's last. */
    public int endCell(int event) {
        return event + 1 < size() ? firstCells.getInt(event + 1) : cellFields.size();
    }

    /** The number of a cell's field. */
    public int cellField(int cell) {
        return cellFields.getInt(cell);
    }

    /** The id of a cell's value among its field's {@link #values}. */
    public int cellValue(int cell) {
        return cellValues.getInt(cell);
    }

    public String cellText(int cell) {
        return values(cellField(cell)).text(cellValue(cell));
    }

    public int fieldCount() {
        return fieldNames.size();
    }

    public String fieldName(int field) {
        return fieldNames.get(field);
    }

    /** The distinct values of a field. */
    public Dictionary values(int field) {
        return dictionaries.get(field);
    }

    /** Orders two events by their values of a field. Missing values come last. */
    public int compare(String fieldName, int left, int right) {
        Integer field = fieldNumbersByName.get(fieldName);
        return field == null ? 0 : values(field).compare(valueId(left, field), valueId(right, field));
    }

    /** An event's value of a field, or the empty string if it has none. */
    public String text(int event, String fieldName) {
        Integer field = fieldNumbersByName.get(fieldName);
        if (field == null) {
            return "";
        }
        int valueId = valueId(event, field);
        return valueId == Dictionary.MISSING ? "" : values(field).text(valueId);
    }

    private int valueId(int event, int field) {
        for (int cell = firstCell(event), end = endCell(event); cell < end; cell++) {
            if (cellField(cell) == field) {
                return cellValue(cell);
            }
        }
        return Dictionary.MISSING;
    }
}
