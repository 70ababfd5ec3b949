package io.tidemark.engine.aggregate;

import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.storage.column.Indexes;
import io.tidemark.storage.column.IntColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the cells of an {@link Aggregator}: the combinations of a bucket and a value of each group field that occur.
 *
 * <p>It is a tree with a {@link GroupByIndex} for each level. Level 0 numbers the buckets. Each further level numbers the
 * pairs of a group of the level before and a value of the next field. The groups of the last level are the cells. So to
 * find the cells of a batch, call {@link #groupByBucket} or {@link #groupInOneBucket}, and then {@link #groupByField} for
 * each field in turn.
 */
final class CellIndex {
    private final int bucketCount;
    private final GroupByIndex[] levels;

    CellIndex(int bucketCount, int fieldCount, MemoryAccount account) {
        this.bucketCount = bucketCount;
        this.levels = new GroupByIndex[1 + fieldCount];
        Arrays.setAll(levels, level -> new GroupByIndex(account));
    }

    /** The number of cells. */
    int size() {
        return levels[levels.length - 1].size();
    }

    /** Overwrites each bucket with its group at level 0, and returns the same array. */
    int[] groupByBucket(int[] buckets, int count, ScanBuffers scratch) {
        levels[0].assignGroups(scratch.zeros(count), 1, buckets, bucketCount, count);
        return buckets;
    }

    /** The groups at level 0 of {@code count} entries that are all in the same bucket. Read-only. */
    int[] groupInOneBucket(int bucket, int count, ScanBuffers scratch) {
        int group = groupByBucket(new int[] {bucket}, 1, scratch)[0];
        if (group == 0) {
            return scratch.zeros(count);
        }
        int[] groups = scratch.take(count);
        Arrays.fill(groups, 0, count, group);
        return groups;
    }

    /**
     * Divides {@code groups} by one more field. Overwrites the id of each entry's value with the entry's new group, and
     * returns the same array.
     *
     * @param idLimit a number above all of the ids
     */
    int[] groupByField(int field, int[] groups, int[] ids, int idLimit, int count) {
        levels[field + 1].assignGroups(groups, levels[field].size(), ids, idLimit, count);
        return ids;
    }

    /** The cell of a bucket and an id for each field, or {@link GroupByIndex#NOT_FOUND}. */
    int find(int bucket, int[] ids) {
        int group = levels[0].find(0, bucket);
        for (int field = 0; field < ids.length && group != GroupByIndex.NOT_FOUND; field++) {
            group = levels[field + 1].find(group, ids[field]);
        }
        return group;
    }

    /** The id of a cell's value of one field, found by climbing from the cell to that field's level. */
    int id(int cell, int field) {
        int group = cell;
        for (int level = levels.length - 1; level > field + 1; level--) {
            group = levels[level].parents()[group];
        }
        return levels[field + 1].keys()[group];
    }

    /** Flattens the tree into columns by cell: first the buckets, and then the ids of each field. */
    List<IntColumn> toColumns(MemoryAccount account) {
        int cellCount = size();
        // The two working arrays, and a column for each level.
        account.reserve((long) Integer.BYTES * cellCount * (2 + levels.length));
        int[] groupsByCell = Indexes.identity(cellCount);
        int[] keysByCell = new int[cellCount];
        List<IntColumn> columns = new ArrayList<>();
        for (int level = levels.length - 1; level >= 0; level--) {
            for (int cell = 0; cell < cellCount; cell++) {
                keysByCell[cell] = levels[level].keys()[groupsByCell[cell]];
                groupsByCell[cell] = levels[level].parents()[groupsByCell[cell]];
            }
            columns.add(0, IntColumn.of(keysByCell, cellCount));
        }
        return columns;
    }
}
