package io.tidemark.storage.segment;

import io.tidemark.storage.column.FormatException;
import java.util.Locale;

/** How the bytes of a {@link StoredColumn} are to be read. In format 1, every column is {@link #PLAIN}. */
public enum ColumnEncoding {
    /** Described on {@link StoredColumn}. */
    PLAIN,
    /** Described on {@link RunCodes}. */
    RUNS,
    /** Described on {@link ExceptionCodes}. */
    EXCEPTIONS,
    /** Only for the times. Described on {@link TimeSteps}. */
    STEPS,
    /** Only for the visitors. Described on {@link VisitorIndex}. */
    VISITORS;

    private final String label = name().toLowerCase(Locale.ROOT);

    public static ColumnEncoding named(String label) {
        for (ColumnEncoding encoding : values()) {
            if (encoding.label.equals(label)) {
                return encoding;
            }
        }
        throw FormatException.corrupt("a column has the unknown encoding " + label);
    }

    /** Its name in the database. */
    public String label() {
        return label;
    }
}
