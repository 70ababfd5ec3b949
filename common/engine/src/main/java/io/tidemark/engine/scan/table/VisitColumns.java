package io.tidemark.engine.scan.table;

import io.tidemark.model.event.Field;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import java.util.Arrays;
import java.util.Optional;

/** Converts between a table's columns that have a code for each row and those that have one for each visit. */
final class VisitColumns {

    private VisitColumns() {}

    /**
     * Each visit's value of a field that {@linkplain Field#belongsToVisit belongs to the visit}. An event without a
     * visitor keeps its own origin, and has no entry or exit page.
     */
    static IntColumn attribute(Table table, String field) {
        VisitIndex visits = table.visits();
        if (field.equals(Field.CHANNEL.label())) {
            return VisitChannels.of(table);
        }
        boolean isExit = field.equals(Field.EXIT_PAGE.label());
        if (isExit || field.equals(Field.ENTRY_PAGE.label())) {
            IntColumn rows = isExit ? visits.exitRows() : visits.entryRows();
            return lookUp(table.storedCodes(Field.PAGE.label()), rows, visits.anonymousCount(), visits.count());
        }
        return lookUp(table.storedCodes(field), visits.entryRows(), 0, visits.count());
    }

    /** Gives each row the code of its visit's value. */
    static IntColumn spreadOverRows(Table table, IntColumn codesByVisit) {
        return lookUp(codesByVisit, table.visits().visitsByRow(), 0, table.size());
    }

    /** One code for each visit, or empty if some visit has rows with different codes. */
    static Optional<IntColumn> collapseIfConstant(Table table, IntColumn codesByRow) {
        VisitIndex visits = table.visits();
        IntColumn firstCodesByVisit = lookUp(codesByRow, visits.firstRows(), 0, visits.count());
        // `expected` holds first each row's visit, and then the code of that visit's first row.
        int[] expected = visits.visitsByRow().toArray(table.size());
        firstCodesByVisit.gather(expected, expected.length, expected);
        int[] actual = codesByRow.toArray(table.size());
        return Arrays.equals(expected, actual) ? Optional.of(firstCodesByVisit) : Optional.empty();
    }

    /** A column of {@code codes[indexes[i]]} for each {@code i} below {@code count}, with the first few left missing. */
    private static IntColumn lookUp(IntColumn codes, IntColumn indexes, int leadingMissing, int count) {
        if (codes.limit() == 1) {
            return IntColumn.ZEROS;
        }
        int[] found = indexes.toArray(count);
        codes.gather(found, count, found);
        Arrays.fill(found, 0, leadingMissing, Dictionary.MISSING);
        return IntColumn.of(found, count);
    }
}
