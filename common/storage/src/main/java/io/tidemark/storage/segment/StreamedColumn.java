package io.tidemark.storage.segment;

import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.StreamedTexts;
import java.util.BitSet;

/** One field of a segment, with its codes in memory and its texts read from the database as they are needed. */
public final class StreamedColumn {
    private final String field;
    private final StreamedTexts texts;
    private final StoredColumn withoutTexts;
    private final int rowCount;

    public StreamedColumn(String field, StreamedTexts texts, StoredColumn withoutTexts, int rowCount) {
        this.field = field;
        this.texts = texts;
        this.withoutTexts = withoutTexts;
        this.rowCount = rowCount;
    }

    public String field() {
        return field;
    }

    public StreamedTexts texts() {
        return texts;
    }

    /** Visits the rows that have a value, in order. */
    public void forEachCell(StoredColumn.CellConsumer action) {
        // The number of texts is unknown here. But every text is used by some row, so no code exceeds the row count.
        withoutTexts.forEachCell(rowCount, rowCount + 1, action);
    }

    /** The rows that have one of these codes. Include {@link Dictionary#MISSING} to get the rows without a value. */
    public BitSet rowsWith(BitSet codes) {
        BitSet rows = new BitSet();
        rows.set(0, rowCount, codes.get(Dictionary.MISSING));
        forEachCell((row, code) -> rows.set(row, codes.get(code)));
        return rows;
    }
}
