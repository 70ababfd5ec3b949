package io.tidemark.model.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.tidemark.model.text.Text;
import java.util.HexFormat;

/**
 * Shortens the values of built-in fields that are far longer than their {@linkplain FieldLengthLimits limit}, so that
 * queries can hold them.
 *
 * <p>Release 0.1 stored values of any length, and a few thousand very long ones would not fit in memory. An
 * abbreviation is the start of the value followed by a hash of all of it. Different values therefore stay different,
 * and every count stays exact.
 */
public final class ValueAbbreviator {
    /** A value of up to this many bytes in UTF-8 is left as it is. */
    public static final int MAX_UNABBREVIATED_BYTES = 4_096;

    /** An abbreviation starts with up to this many bytes of its value, and is longer than that with its hash. */
    public static final int PREFIX_BYTES = 1_000;

    private ValueAbbreviator() {}

    /** The value as queries show and match it. Props are never abbreviated. */
    public static String abbreviate(String field, String value) {
        if (Field.isProp(field) || value.length() <= MAX_UNABBREVIATED_BYTES / Text.MAX_UTF8_BYTES_PER_CHAR) {
            return value;
        }
        byte[] utf8 = value.getBytes(UTF_8);
        if (utf8.length <= MAX_UNABBREVIATED_BYTES) {
            return value;
        }
        long hash = Hashing.murmur3_128().hashBytesToLong(utf8);
        return Text.truncate(value, PREFIX_BYTES) + "…" + HexFormat.of().toHexDigits(hash);
    }
}
