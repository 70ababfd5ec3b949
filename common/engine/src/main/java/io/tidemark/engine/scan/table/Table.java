package io.tidemark.engine.scan.table;

import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.event.Field;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import io.tidemark.storage.segment.EventOrder;
import io.tidemark.storage.segment.VisitorIndex;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Events of one day, in {@link EventOrder}, as columns with an element for each row. A column is decoded or derived when
 * it is first asked for, and then cached.
 *
 * <p>A field's values are <em>codes</em> into the table's own {@link #texts}. The columns therefore depend on nothing
 * outside the table, and can be kept on disk. Only what is grouped is {@linkplain #gatherIds translated} into the ids that
 * all tables of a site share.
 *
 * <p>A table object is a view for one thread, and lasts for one scan. Its columns are shared between queries and may lie
 * in a mapped file, so they must not be modified, nor used after the scan.
 */
public abstract sealed class Table permits SegmentTable, MergedTable {
    /** What {@link #decodedValues} returns when no event has the field. Any other column has elements. */
    static final LongBuffer NO_VALUES = LongBuffer.allocate(0);

    private static final ColumnKey<IntBuffer> TIMES = new ColumnKey<>(ColumnType.WIDE_INTS, "times", "");
    private static final ColumnKey<VisitIndex> VISITS = new ColumnKey<>(ColumnType.VISITS, "visits", "");
    private static final ColumnKey<HourIndex> HOURS = new ColumnKey<>(ColumnType.HOURS, "hours", "");
    private static final ColumnKey<IntColumn> PAGEVIEW_FLAGS = new ColumnKey<>(ColumnType.INTS, "pageviews", "");
    private static final ColumnKey<IntColumn> STATUS_CLASSES = new ColumnKey<>(ColumnType.INTS, "status classes", "");

    private final TimeRange day;
    private final ColumnMemoizer columns;
    private final SiteDictionary dictionary;
    private final MemoryAccount dictionaryMemory;

    /** {@code dictionaryMemory} is charged for what the site dictionary grows by, which outlasts this table's scan. */
    Table(TimeRange day, ColumnMemoizer columns, SiteDictionary dictionary, MemoryAccount dictionaryMemory) {
        this.day = day;
        this.columns = columns;
        this.dictionary = dictionary;
        this.dictionaryMemory = dictionaryMemory;
    }

    /** The number of rows. */
    public abstract int size();

    /** A range that contains the time of every event. */
    public abstract TimeRange span();

    // Subclasses compute the columns below. This class caches them, and offers them as times, visitors, texts,
    // storedCodes and decodedValues.

    abstract int[] readTimes();

    abstract VisitorIndex readVisitors();

    abstract TextColumn readTexts(String field);

    abstract IntColumn readCodes(String field);

    abstract LongBuffer readValues(String field, ValueDecoder decoder);

    public TimeRange day() {
        return day;
    }

    /** Each event's time, in milliseconds since the day began. */
    public IntBuffer times() {
        return column(TIMES, () -> IntBuffer.wrap(readTimes()));
    }

    /** Scans have no use for the visitors' hashes. Only merging tables and finding visits do. */
    VisitorIndex visitors() {
        return columns.getOnHeap(VisitorIndex.class, size(), this::readVisitors, VisitorIndex::memoryBytes);
    }

    public VisitIndex visits() {
        return column(VISITS, () -> VisitIndex.of(visitors(), times(), pageviewFlags()));
    }

    public HourIndex hours() {
        return column(HOURS, () -> HourIndex.of(times()));
    }

    /** 1 for each pageview, and 0 for any other event. */
    public IntColumn pageviewFlags() {
        return column(PAGEVIEW_FLAGS, this::findPageviews);
    }

    /** The values that a field has in this table, by code. */
    public TextColumn texts(String field) {
        if (field.equals(Field.CHANNEL.label())) {
            return VisitChannels.TEXTS;
        }
        if (HashPartitions.isPartition(field)) {
            return HashPartitions.TEXTS;
        }
        String source = SiteDictionary.sourceOf(field);
        return column(new ColumnKey<>(ColumnType.TEXTS, "texts", source), () -> readTexts(source));
    }

    /** The {@linkplain ValueHashes hash} of each of a field's {@link #texts}. */
    public IntColumn hashesByCode(String field) {
        String source = SiteDictionary.sourceOf(field);
        return column(new ColumnKey<>(ColumnType.INTS, "text hashes", source), () -> ValueHashes.byCode(texts(source)));
    }

    /** The code of the value that each event was stored with. */
    IntColumn storedCodes(String field) {
        return column(
                new ColumnKey<>(ColumnType.INTS, "stored codes", field),
                () -> HashPartitions.isPartition(field) ? HashPartitions.codes(this, field) : readCodes(field));
    }

    /**
     * The code of each event's value, as a query sees it. For a field that belongs to the visit, such as the source or
     * the entry page, that is the visit's value and not the event's own.
     */
    public IntColumn codes(String field) {
        if (!Field.belongsToVisit(field)) {
            return storedCodes(field);
        }
        return column(
                new ColumnKey<>(ColumnType.INTS, "codes by row", field),
                () -> VisitColumns.spreadOverRows(this, codesByVisit(field).orElseThrow()));
    }

    /** The code of each visit's value, or empty if the field's value changes within some visit. */
    public Optional<IntColumn> codesByVisit(String field) {
        return column(
                new ColumnKey<>(ColumnType.OPTIONAL_INTS, "codes by visit", field),
                () -> Field.belongsToVisit(field)
                        ? Optional.of(VisitColumns.attribute(this, field))
                        : VisitColumns.collapseIfConstant(this, storedCodes(field)));
    }

    /**
     * Reads a field's codes, by row or by visit, at the first {@code count} positions, and fills {@code ids} with the
     * site dictionary's ids of those values.
     *
     * @return a number above all of those ids
     */
    public int gatherIds(String field, IntColumn codes, int[] positions, int count, int[] ids) {
        if (codes.limit() == 1) {
            Arrays.fill(ids, 0, count, Dictionary.MISSING);
            return 1;
        }
        String source = SiteDictionary.sourceOf(field);
        Supplier<TextColumn> texts = () -> texts(source);
        return columns.idMap(source, texts)
                .gather(
                        codes,
                        positions,
                        count,
                        ids,
                        texts,
                        added -> dictionary.addAll(source, added, dictionaryMemory));
    }

    /** Each event's value as the decoder reads it, or an empty buffer if no event has the field. */
    public LongBuffer decodedValues(String field, ValueDecoder decoder) {
        return column(
                new ColumnKey<>(ColumnType.LONGS, decoder.name(), field),
                () -> Field.belongsToVisit(field) ? decodeTexts(field, decoder) : readValues(field, decoder));
    }

    /** The {@linkplain HistogramBins bin} of each event's number. */
    public IntColumn histogramBins(String field) {
        return column(
                new ColumnKey<>(ColumnType.INTS, "histogram bins", field),
                () -> toHistogramBins(decodedValues(field, ValueDecoder.NUMBER)));
    }

    /**
     * The hundreds of each event's status: 4 for 404, at least 1 for any number, and 0 without a status. Counting errors
     * from this reads one byte for each row instead of eight.
     */
    public IntColumn statusClasses() {
        return column(STATUS_CLASSES, () -> toStatusClasses(decodedValues(Field.STATUS.label(), ValueDecoder.NUMBER)));
    }

    /** A column of {@code valuesByCode[codes[row]]}. */
    static LongBuffer lookUp(long[] valuesByCode, int[] codes) {
        long[] values = new long[codes.length];
        for (int row = 0; row < codes.length; row++) {
            values[row] = valuesByCode[codes[row]];
        }
        return LongBuffer.wrap(values);
    }

    private <T> T column(ColumnKey<T> key, Supplier<T> compute) {
        return columns.get(key, size(), compute);
    }

    private static IntColumn toStatusClasses(LongBuffer statuses) {
        int[] classes = new int[statuses.capacity()];
        // A missing status is NaN, which Math.max passes on and the cast turns into 0.
        Arrays.setAll(classes, row -> (int) Math.max(1, Double.longBitsToDouble(statuses.get(row)) / 100));
        return IntColumn.of(classes, classes.length);
    }

    private static IntColumn toHistogramBins(LongBuffer numbers) {
        int[] bins = new int[numbers.capacity()];
        Arrays.setAll(bins, row -> HistogramBins.of(Double.longBitsToDouble(numbers.get(row))));
        return IntColumn.of(bins, bins.length);
    }

    private IntColumn findPageviews() {
        TextColumn names = texts(Field.NAME.label());
        int pageviewCode = 1;
        while (pageviewCode < names.size() && !names.text(pageviewCode).equals(Field.PAGEVIEW)) {
            pageviewCode++;
        }
        // One array holds first the codes of the names, and then the flags.
        int[] flags = storedCodes(Field.NAME.label()).toArray(size());
        for (int row = 0; row < flags.length; row++) {
            flags[row] = flags[row] == pageviewCode ? 1 : 0;
        }
        return IntColumn.of(flags, flags.length);
    }

    /** Decodes a visit's field, whose values are derived and so are not stored. */
    private LongBuffer decodeTexts(String field, ValueDecoder decoder) {
        TextColumn texts = texts(field);
        long[] valuesByCode = new long[texts.size()];
        valuesByCode[Dictionary.MISSING] = decoder.missing();
        for (int code = 1; code < valuesByCode.length; code++) {
            byte[] utf8 = texts.utf8(code);
            valuesByCode[code] = decoder.decode(utf8, 0, utf8.length);
        }
        return lookUp(valuesByCode, codes(field).toArray(size()));
    }
}
