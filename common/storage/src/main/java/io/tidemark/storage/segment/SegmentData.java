package io.tidemark.storage.segment;

import io.tidemark.model.event.Event;
import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedTexts;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** A segment in memory, with its columns by field name, still in their stored form. */
public record SegmentData(SegmentMetadata segment, Map<String, StoredColumn> columns) {
    /** The memory that a column's objects and its map entry take. */
    private static final long COLUMN_OVERHEAD_BYTES = 200;

    public VisitorIndex visitors() {
        return VisitorIndex.read(required(StoredColumn.VISITOR), segment.events());
    }

    /** The time of each row, in epoch milliseconds. */
    public IntToLongFunction times() {
        int[] offsets = timeOffsets();
        long first = segment.span().from();
        return row -> first + offsets[row];
    }

    /** The time of each row, in milliseconds after the earliest. */
    int[] timeOffsets() {
        return required(StoredColumn.TIME).codesByRow(segment.events(), Integer.MAX_VALUE);
    }

    public long memoryBytes() {
        return segment.bytes() + COLUMN_OVERHEAD_BYTES * columns.size();
    }

    public BitSet allRows() {
        BitSet rows = new BitSet();
        rows.set(0, segment.events());
        return rows;
    }

    /** For each row, how many fields it has, plus one for its time. That bounds the cells which {@link #appendTo} adds for it. */
    public long[] cellCountsByRow() {
        long[] counts = new long[segment.events()];
        Arrays.fill(counts, 1);
        columns.forEach((field, column) -> {
            if (isField(field)) {
                column.forEachCell(counts.length, Integer.MAX_VALUE, (row, code) -> counts[row]++);
            }
        });
        return counts;
    }

    /** Turns the selected rows back into events. Segments do not store event ids, so the events have none. */
    public void appendTo(EventBatch batch, BitSet selectedRows) {
        IntToLongFunction times = times();
        VisitorIndex visitors = visitors();
        CellsByRow cells = new CellsByRow(segment.events());
        columns.forEach((field, column) -> {
            if (isField(field)) {
                collectCells(field, column, selectedRows, batch, cells);
            }
        });
        int visitor = 0;
        for (int row = selectedRows.nextSetBit(0); row >= 0; row = selectedRows.nextSetBit(row + 1)) {
            while (visitors.end(visitor) <= row) {
                visitor++;
            }
            batch.beginEvent(times.applyAsLong(row), visitors.hash(visitor), Event.NONE);
            cells.addTo(batch, row);
        }
    }

    /** Adds the texts that the selected rows use to the batch's dictionary, and their cells to {@code cells}. */
    private void collectCells(
            String field, StoredColumn column, BitSet selectedRows, EventBatch batch, CellsByRow cells) {
        PackedTexts texts = new PackedTexts(column.dictionary());
        int fieldNumber = batch.fieldNumber(field);
        int[] idsByCode = new int[texts.size()];
        int firstRow = Math.max(0, selectedRows.nextSetBit(0));
        column.forEachCell(segment.events(), firstRow, selectedRows.length(), texts.size(), (row, code) -> {
            if (selectedRows.get(row)) {
                if (idsByCode[code] == Dictionary.MISSING) {
                    idsByCode[code] = texts.addTo(batch.values(fieldNumber), code);
                }
                cells.add(row, fieldNumber, idsByCode[code]);
            }
        });
    }

    /** Whether a column holds texts, as all do except the times and the visitors. */
    static boolean isField(String column) {
        return !column.equals(StoredColumn.TIME) && !column.equals(StoredColumn.VISITOR);
    }

    private StoredColumn required(String field) {
        StoredColumn column = columns.get(field);
        if (column == null) {
            throw FormatException.corrupt("segment " + segment.id() + " has no " + field);
        }
        return column;
    }

    /**
     * Takes cells column by column, and gives them back row by row. Each row has a linked list of its cells, and all the
     * lists share one array, so that memory follows the number of cells and not rows times columns.
     */
    private static final class CellsByRow {
        /** By row, the offset of its latest node, or 0 if it has none. */
        private final int[] headsByRow;

        /**
         * A node is three numbers: the offset of the row's previous node, a field number and a value's id. The first
         * element is padding, so that offset 0 can end a list.
         */
        private final IntArrayList nodes = IntArrayList.of(0);

        CellsByRow(int rowCount) {
            headsByRow = new int[rowCount];
        }

        void add(int row, int field, int id) {
            int node = nodes.size();
            nodes.add(headsByRow[row]);
            nodes.add(field);
            nodes.add(id);
            headsByRow[row] = node;
        }

        void addTo(EventBatch batch, int row) {
            for (int node = headsByRow[row]; node != 0; node = nodes.getInt(node)) {
                batch.addCell(nodes.getInt(node + 1), nodes.getInt(node + 2));
            }
        }
    }
}
