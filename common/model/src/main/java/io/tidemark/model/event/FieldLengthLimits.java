package io.tidemark.model.event;

import io.tidemark.model.error.ApiException;
import io.tidemark.model.text.Text;
import java.util.Arrays;

/**
 * Limits the length of the built-in fields of a new event.
 *
 * <p>Every day's rollups hold these fields, so without a limit a few events could make their day too large to count.
 * Events that are stored already keep their values; see {@link ValueAbbreviator}.
 */
public final class FieldLengthLimits {
    private static final int[] MAX_BYTES_BY_ORDINAL =
            Arrays.stream(Event.FIELDS).mapToInt(FieldLengthLimits::maxBytes).toArray();

    private FieldLengthLimits() {}

    /**
     * Truncates each field that is too long. A long user is refused instead, since truncating could merge two people.
     */
    public static void enforce(Event event) {
        for (Field field : Event.FIELDS) {
            String value = event.get(field);
            if (value == null) {
                continue;
            }
            String truncated = Text.truncate(value, MAX_BYTES_BY_ORDINAL[field.ordinal()]);
            if (truncated.length() == value.length()) {
                continue;
            }
            if (field == Field.USER) {
                throw new ApiException(
                        ApiException.Code.TOO_LARGE,
                        "The user " + ApiException.quote(value) + " is longer than " + maxBytes(field)
                                + " bytes. Send a shorter id, such as a hash of this one.");
            }
            event.set(field, truncated);
        }
    }

    /** The most bytes that a value may take in UTF-8. */
    private static int maxBytes(Field field) {
        return switch (field) {
            case PAGE -> 2_048;
            case NAME, USER, SOURCE, UTM_SOURCE, UTM_MEDIUM, UTM_CAMPAIGN, UTM_TERM, UTM_CONTENT -> 1_024;
            // Truncating a number would change its value. The parsers limit its digits instead.
            case DURATION_MS -> Integer.MAX_VALUE;
            default -> 256;
        };
    }
}
