package io.tidemark.engine.scan.table;

import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.PackedTexts;
import io.tidemark.storage.column.TextColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Translates the codes of one field of one table into the site dictionary's ids. A value is added to the site dictionary
 * only when a query first needs its id, so a selective filter never pays for the table's other values. Thread-safe.
 */
final class IdMap {
    /** By code, its id. A code that has none yet holds its own negative. Both number the missing value 0. */
    private final int[] idsByCode;

    private int idLimit = 1;

    IdMap(int codeCount) {
        idsByCode = new int[codeCount];
        for (int code = 0; code < codeCount; code++) {
            idsByCode[code] = -code;
        }
    }

    /**
     * Fills {@code ids} with the id of the code at each of the first {@code count} positions.
     *
     * @param addToSite adds texts to the site dictionary, and returns their ids by code
     * @return a number above all of those ids
     */
    int gather(
            IntColumn codes,
            int[] positions,
            int count,
            int[] ids,
            Supplier<TextColumn> texts,
            Function<PackedTexts, int[]> addToSite) {
        synchronized (this) {
            // Nearly always every code has an id. The OR of them all is negative if one does not.
            if (codes.gatherMapped(positions, count, idsByCode, ids) >= 0) {
                return idLimit;
            }
        }
        // Adding may wait for another query to free memory, and that query may need this map. So the lock is not held.
        IntArrayList newCodes = distinctNegated(ids, count);
        int[] newIds = addToSite.apply(texts.get().select(newCodes));
        synchronized (this) {
            for (int i = 0; i < newCodes.size(); i++) {
                idsByCode[newCodes.getInt(i)] = newIds[i + 1];
                idLimit = Math.max(idLimit, newIds[i + 1] + 1);
            }
            for (int i = 0; i < count; i++) {
                ids[i] = ids[i] < 0 ? idsByCode[-ids[i]] : ids[i];
            }
            return idLimit;
        }
    }

    long memoryBytes() {
        return (long) Integer.BYTES * idsByCode.length;
    }

    /** The codes that were left negative, each once. */
    private IntArrayList distinctNegated(int[] translated, int count) {
        boolean[] isListed = new boolean[idsByCode.length];
        IntArrayList codes = new IntArrayList();
        for (int i = 0; i < count; i++) {
            if (translated[i] < 0 && !isListed[-translated[i]]) {
                isListed[-translated[i]] = true;
                codes.add(-translated[i]);
            }
        }
        return codes;
    }
}
