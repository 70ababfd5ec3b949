package io.tidemark.engine.scan.table;

import io.tidemark.engine.scan.cache.DecodedColumns;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.PackedTexts;
import io.tidemark.storage.column.TextColumn;
import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.StoredColumn;
import io.tidemark.storage.segment.VisitorIndex;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** A table that decodes the columns of one stored segment, or of a day's fresh rows. */
final class SegmentTable extends Table {
    private final SegmentMetadata segment;
    private final DecodedColumns cached;
    private final ColumnFetcher fetcher;
    private final ColumnMemoizer columns;
    private final MemoryAccount tableMemory;

    /**
     * @param dictionaryMemory is charged for what the site dictionary grows by, which outlasts the scan of this table
     * @param tableMemory is charged for everything else
     */
    SegmentTable(
            TableSpec.Whole spec,
            DecodedColumns cached,
            ColumnMemoizer columns,
            ColumnFetcher fetcher,
            SiteDictionary dictionary,
            MemoryAccount dictionaryMemory,
            MemoryAccount tableMemory) {
        super(spec.day(), columns, dictionary, dictionaryMemory);
        this.segment = spec.segment();
        this.cached = cached;
        this.fetcher = fetcher;
        this.columns = columns;
        this.tableMemory = tableMemory;
    }

    @Override
    public int size() {
        return segment.events();
    }

    @Override
    public TimeRange span() {
        return segment.span();
    }

    @Override
    int[] readTimes() {
        // Stored times count from the earliest event. For fresh rows, that is known only once they have been read.
        TimeRange span = segment.isFresh()
                ? fetcher.wholeSegment(segment, cached).segment().span()
                : segment.span();
        FormatException.check(day().contains(span), "a segment reaches outside its day");
        int[] times = requiredColumn(StoredColumn.TIME).codesByRow(size(), (int) span.length());
        int earliest = (int) (span.from() - day().from());
        for (int row = 0; row < times.length; row++) {
            times[row] += earliest;
        }
        return times;
    }

    @Override
    VisitorIndex readVisitors() {
        return VisitorIndex.read(requiredColumn(StoredColumn.VISITOR), size());
    }

    @Override
    TextColumn readTexts(String field) {
        StoredColumn column = storedColumn(field);
        return column == null
                ? TextColumn.EMPTY
                : SiteDictionary.abbreviated(field, new PackedTexts(column.dictionary()))
                        .toColumn();
    }

    @Override
    IntColumn readCodes(String field) {
        StoredColumn column = storedColumn(field);
        return column == null
                ? IntColumn.ZEROS
                : IntColumn.of(column.codesByRow(size(), texts(field).size()), size());
    }

    @Override
    LongBuffer readValues(String field, ValueDecoder decoder) {
        StoredColumn column = storedColumn(field);
        if (column == null) {
            return NO_VALUES;
        }
        PackedTexts texts = new PackedTexts(column.dictionary());
        long[] valuesByCode = new long[texts.size()];
        valuesByCode[Dictionary.MISSING] = decoder.missing();
        for (int code = 1; code < valuesByCode.length; code++) {
            valuesByCode[code] = texts.decode(code, decoder);
        }
        return lookUp(valuesByCode, column.codesByRow(size(), valuesByCode.length));
    }

    /** Adds the values of some rows to {@code target}, and returns their ids there. */
    int[] copyTexts(String field, int[] rows, Dictionary target) {
        TextColumn texts = texts(field);
        int[] ids = new int[rows.length];
        storedCodes(field).gather(rows, rows.length, ids);
        int[] idsByCode = new int[texts.size()];
        long bytesBefore = target.memoryBytes();
        for (int i = 0; i < ids.length; i++) {
            int code = ids[i];
            if (code != Dictionary.MISSING && idsByCode[code] == Dictionary.MISSING) {
                byte[] utf8 = texts.utf8(code);
                idsByCode[code] = target.add(utf8, 0, utf8.length);
            }
            ids[i] = idsByCode[code];
        }
        // Twice the growth, so that there is room to copy the dictionary when the next segment makes it grow.
        tableMemory.reserve(2 * (target.memoryBytes() - bytesBefore));
        return ids;
    }

    private StoredColumn requiredColumn(String field) {
        StoredColumn column = storedColumn(field);
        if (column == null) {
            throw FormatException.corrupt("segment " + segment.id() + " has no " + field);
        }
        return column;
    }

    private @Nullable StoredColumn storedColumn(String field) {
        return fetcher.column(segment, cached, field, columns.underWay());
    }
}
