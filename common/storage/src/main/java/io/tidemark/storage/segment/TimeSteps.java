package io.tidemark.storage.segment;

import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.column.PackedBitmap;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Stores a time as the step from the row before, where that step is short. A visitor's next event usually follows within
 * a minute, which takes 16 bits, while a time of day takes 27.
 *
 * <p><b>Stored format.</b> {@code positions} is a {@link PackedBitmap} of the rows that have their time in full, and
 * {@code dictionary} has those times. {@code codes} has the step to each other row. Both are bit-packed. The times 900,
 * 903, 20, 21 are stored as the bits {@code 101}, the full times 900, 20 and the steps 3, 1.
 */
final class TimeSteps {
    private TimeSteps() {}

    /** {@code times} are the milliseconds after the segment's earliest event. */
    static StoredColumn encode(int[] times) {
        int stepWidth = bestStepWidth(times);
        BitSet fullRows = new BitSet(times.length);
        int[] fullTimes = new int[times.length];
        int[] steps = new int[times.length];
        int fullCount = 0;
        for (int row = 0; row < times.length; row++) {
            if (widthOfStepTo(times, row) > stepWidth) {
                fullRows.set(row);
                fullTimes[fullCount++] = times[row];
            } else {
                steps[row - fullCount] = times[row] - times[row - 1];
            }
        }
        return new StoredColumn(
                ColumnEncoding.STEPS,
                BitPacking.packExactly(i -> fullTimes[i], fullCount),
                BitPacking.packExactly(i -> steps[i], times.length - fullCount),
                PackedBitmap.pack(fullRows));
    }

    /** The width that saves the most bits. A greater one covers more rows, and saves less on each. */
    private static int bestStepWidth(int[] times) {
        int[] rowsByWidth = new int[Integer.SIZE + 1];
        for (int row = 0; row < times.length; row++) {
            rowsByWidth[widthOfStepTo(times, row)]++;
        }
        int fullWidth = widthOf(Arrays.stream(times).max().orElse(0));
        int best = 0;
        long coveredRows = 0;
        long mostSaved = 0;
        for (int width = 0; width < fullWidth; width++) {
            coveredRows += rowsByWidth[width];
            long saved = coveredRows * (fullWidth - width);
            if (saved > mostSaved) {
                best = width;
                mostSaved = saved;
            }
        }
        return best;
    }

    /** 32 for the first row and for a step back, which are therefore always stored in full. */
    private static int widthOfStepTo(int[] times, int row) {
        return row == 0 ? Integer.SIZE : widthOf(times[row] - times[row - 1]);
    }

    private static int widthOf(int number) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(number);
    }

    static int[] decode(StoredColumn column, int rowCount, int limit) {
        int[] fullRows = column.markedRows(rowCount);
        int[] fullTimes = BitPacking.unpackInts(column.dictionary(), limit);
        int[] steps = BitPacking.unpackInts(column.codes(), limit);
        FormatException.check(
                fullRows.length > 0
                        && fullRows[0] == 0
                        && fullTimes.length == fullRows.length
                        && steps.length == rowCount - fullRows.length,
                "the times and their steps disagree");
        // Which rows are full is unpredictable, so the last loop has no branch on it. A full time is noted inverted,
        // which makes it negative, and the signed shift turns that into a mask of all ones.
        int[] times = new int[rowCount];
        for (int i = 0; i < fullRows.length; i++) {
            times[fullRows[i]] = ~fullTimes[i];
        }
        // A full row reads a step too, and ignores it. So there must be one after the last.
        int[] paddedSteps = Arrays.copyOf(steps, steps.length + 1);
        int signs = 0;
        for (int row = 0, step = 0, time = 0; row < rowCount; row++) {
            int isFull = times[row] >> 31;
            time = (~times[row] & isFull) | ((time + paddedSteps[step]) & ~isFull);
            step += 1 + isFull;
            times[row] = time;
            signs |= time | (limit - 1 - time);
        }
        FormatException.check(signs >= 0, "a time is out of range");
        return times;
    }
}
