package io.tidemark.storage.segment;

import io.tidemark.model.event.Event;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedBitmap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToLongFunction;

/**
 * Which rows each visitor has, in a segment or table that is sorted by visitor. Visitors are numbered in the order of
 * their hashes. Number 0 always stands for the events without a visitor ({@link Event#NONE}), even if there are none.
 *
 * <p><b>Stored format.</b> A {@link StoredColumn} whose dictionary is the hashes, bit-packed as gaps, and whose codes are
 * the number of rows that each visitor has. Rows with the hashes 7, 7 and 9 are stored as the gaps 0, 7, 2 and the counts
 * 0, 2, 1.
 *
 * <p>In the encoding {@link ColumnEncoding#VISITORS} there are no counts. Instead, {@code positions} is a {@link
 * PackedBitmap} of each visitor's first row, here {@code 101}. If it has a mark for every hash, the first is visitor 0's.
 */
public final class VisitorIndex {
    private final long[] hashesByVisitor;

    /** Has one more element, the number of rows, so that each visitor ends where the next starts. */
    private final int[] startsByVisitor;

    private VisitorIndex(long[] hashesByVisitor, int[] startsByVisitor) {
        this.hashesByVisitor = hashesByVisitor;
        this.startsByVisitor = startsByVisitor;
    }

    public static VisitorIndex ofSorted(IntToLongFunction hashOfRow, int rowCount) {
        LongArrayList hashes = LongArrayList.of(Event.NONE);
        IntArrayList starts = IntArrayList.of(0);
        for (int row = 0; row < rowCount; row++) {
            long hash = hashOfRow.applyAsLong(row);
            if (hash != hashes.getLong(hashes.size() - 1)) {
                hashes.add(hash);
                starts.add(row);
            }
        }
        starts.add(rowCount);
        return new VisitorIndex(hashes.toLongArray(), starts.toIntArray());
    }

    public static VisitorIndex read(StoredColumn column, int rowCount) {
        long[] hashes = BitPacking.unpackGaps(column.dictionary());
        int[] lengths = column.encoding() == ColumnEncoding.VISITORS
                ? lengthsOf(column.markedRows(rowCount), hashes.length, rowCount)
                : BitPacking.unpackInts(column.codes(), rowCount + 1);
        FormatException.check(hashes.length == lengths.length && hashes.length > 0, "visitors are missing");
        int[] starts = new int[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            boolean inOrder = i == 0 ? hashes[0] == Event.NONE : hashes[i] > hashes[i - 1] && lengths[i] > 0;
            FormatException.check(inOrder && lengths[i] <= rowCount - starts[i], "visitors are out of order");
            starts[i + 1] = starts[i] + lengths[i];
        }
        FormatException.check(starts[lengths.length] == rowCount, "visitors do not cover the segment");
        return new VisitorIndex(hashes, starts);
    }

    /** Each visitor's number of rows. Only visitor 0 can have none, and then has no first row. */
    private static int[] lengthsOf(int[] firstRows, int visitorCount, int rowCount) {
        int withoutRows = visitorCount - firstRows.length;
        FormatException.check(withoutRows == 0 || withoutRows == 1, "visitors and their rows disagree");
        int[] lengths = new int[visitorCount];
        for (int i = firstRows.length - 1, end = rowCount; i >= 0; end = firstRows[i--]) {
            lengths[withoutRows + i] = end - firstRows[i];
        }
        return lengths;
    }

    /** The first row of each visitor who has rows. */
    BitSet firstRows() {
        BitSet rows = new BitSet();
        // If visitor 0 has no rows, it starts where visitor 1 does, and so adds no mark.
        Arrays.stream(startsByVisitor, 0, count()).forEach(rows::set);
        return rows;
    }

    /** The column in the encoding {@link ColumnEncoding#VISITORS}. */
    StoredColumn encode() {
        return new StoredColumn(
                ColumnEncoding.VISITORS,
                BitPacking.packGaps(this::hash, count()),
                new byte[0],
                PackedBitmap.pack(firstRows()));
    }

    /** The column in the plain encoding. */
    StoredColumn write() {
        return new StoredColumn(
                BitPacking.packGaps(this::hash, count()), BitPacking.pack(i -> end(i) - start(i), count()), null);
    }

    /** The index of a segment that has only these rows. */
    VisitorIndex select(BitSet rows) {
        LongArrayList hashesByRow = new LongArrayList(rows.cardinality());
        for (int row = rows.nextSetBit(0), visitor = 0; row >= 0; row = rows.nextSetBit(row + 1)) {
            while (end(visitor) <= row) {
                visitor++;
            }
            hashesByRow.add(hash(visitor));
        }
        return ofSorted(hashesByRow::getLong, hashesByRow.size());
    }

    /** How many visitors there are, including number 0. */
    public int count() {
        return hashesByVisitor.length;
    }

    public long hash(int visitor) {
        return hashesByVisitor[visitor];
    }

    /** A visitor's first row. For {@link #count}, the number of rows. */
    public int start(int visitor) {
        return startsByVisitor[visitor];
    }

    /** The row after a visitor's last. */
    public int end(int visitor) {
        return startsByVisitor[visitor + 1];
    }

    /** The first visitor with this hash or a higher one, or {@link #count} if there is none. */
    public int firstFrom(long hash) {
        int found = Arrays.binarySearch(hashesByVisitor, hash);
        return found >= 0 ? found : -found - 1;
    }

    /** The first visitor with a higher hash, or {@link #count} if there is none. */
    public int firstAfter(long hash) {
        return hash == Long.MAX_VALUE ? count() : firstFrom(hash + 1);
    }

    public long memoryBytes() {
        return (long) (Long.BYTES + Integer.BYTES) * count();
    }
}
