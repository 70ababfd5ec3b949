package io.tidemark.engine.scan.table;

import io.tidemark.model.event.Field;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.Indexes;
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
        if (codesByRow.limit() == 1) {
            return Optional.of(IntColumn.ZEROS);
        }
        VisitIndex visits = table.visits();
        int[] rows = Indexes.identity(table.size());
        int[] codesByVisit = visits.firstRows().toArray(visits.count());
        codesByRow.gather(codesByVisit, visits.count(), codesByVisit);
        int[] expected = new int[rows.length];
        visits.visitsByRow().gatherMapped(rows, rows.length, codesByVisit, expected);
        // The row numbers make way for each row's own code.
        codesByRow.gatherAscending(rows, rows.length, rows);
        return Arrays.equals(expected, rows)
                ? Optional.of(IntColumn.of(codesByVisit, visits.count()))
                : Optional.empty();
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
