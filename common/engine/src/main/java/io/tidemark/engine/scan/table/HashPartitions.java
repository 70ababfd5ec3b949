package io.tidemark.engine.scan.table;

import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import java.util.stream.IntStream;

/**
 * A field that the engine derives from any other: the partition that each event's value falls into by its hash, as a
 * number from 0. Aggregations group and filter by it as by any field, and so can take a field with millions of values a
 * part at a time. Users cannot name it.
 */
public final class HashPartitions {
    public static final int COUNT = 4_096;

    /** The partitions' numbers as texts. A partition's code is one more than its number. */
    static final TextColumn TEXTS = numbers();

    private static final String PREFIX = "partition of ";

    private HashPartitions() {}

    /** The name of the field that holds the partition of {@code field}. */
    public static String of(String field) {
        return PREFIX + field;
    }

    static boolean isPartition(String field) {
        return field.startsWith(PREFIX);
    }

    /** The code of each row's partition. */
    static IntColumn codes(Table table, String partitionField) {
        String field = partitionField.substring(PREFIX.length());
        int[] codes = table.codes(field).toArray(table.size());
        table.hashesByCode(field).gather(codes, codes.length, codes);
        for (int row = 0; row < codes.length; row++) {
            codes[row] = codes[row] % COUNT + 1;
        }
        return IntColumn.of(codes, codes.length);
    }

    private static TextColumn numbers() {
        Dictionary numbers = new Dictionary();
        IntStream.range(0, COUNT).forEach(number -> numbers.add(Integer.toString(number)));
        return TextColumn.of(numbers);
    }
}
