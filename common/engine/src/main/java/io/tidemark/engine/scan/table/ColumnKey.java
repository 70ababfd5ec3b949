package io.tidemark.engine.scan.table;

import io.tidemark.engine.disk.EntryKey;
import io.tidemark.engine.disk.EntryReader;
import io.tidemark.engine.disk.EntryWriter;

/**
 * Names one column of a table, on the heap and in the disk cache. Its {@code equals} and {@code hashCode} are written
 * out because keys are looked up many times for each table, where those that a record generates are measurably slower.
 *
 * @param form what the column holds, such as "codes". It determines the type.
 * @param field empty for a column that a table has only one of
 */
record ColumnKey<T>(ColumnType<T> type, String form, String field) implements EntryKey<T> {
    @Override
    public String name() {
        return form + ":" + field;
    }

    @Override
    public void write(T column, EntryWriter out) {
        type.writer().accept(column, out);
    }

    @Override
    public T read(EntryReader in) {
        return type.reader().apply(in);
    }

    long bytesOf(T column) {
        return type.bytesOf().applyAsLong(column);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ColumnKey<?> that && form.equals(that.form) && field.equals(that.field);
    }

    @Override
    public int hashCode() {
        return 31 * field.hashCode() + form.hashCode();
    }
}
