package io.tidemark.engine.scan.cache;

import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.event.Field;
import io.tidemark.model.event.ValueAbbreviator;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.PackedTexts;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives each value of each field of a site one id, which everything in memory for that site uses. Groups from any
 * segment, rollup or cached result therefore merge by number, and a filter tests each distinct value only once. The ids
 * are never stored.
 */
public final class SiteDictionary {
    private final Map<String, Dictionary> byField = new ConcurrentHashMap<>();

    /** The values of one field. Synchronize on the result to add to it or search it. */
    public Dictionary of(String field) {
        return byField.computeIfAbsent(sourceOf(field), newField -> new Dictionary());
    }

    /** The field whose values and numbering a field uses. Entry and exit pages are copied from the page column. */
    public static String sourceOf(String field) {
        boolean isPage = field.equals(Field.ENTRY_PAGE.label()) || field.equals(Field.EXIT_PAGE.label());
        return isPage ? Field.PAGE.label() : field;
    }

    /** Adds stored texts, and returns their ids by code. {@code account} is charged for the growth. */
    public int[] addAll(String field, PackedTexts texts, MemoryAccount account) {
        return abbreviated(field, texts).addAllTo(of(field), account);
    }

    /** Stored texts as queries see them, which is with very long values shortened by {@link ValueAbbreviator}. */
    public static PackedTexts abbreviated(String field, PackedTexts texts) {
        return Field.isProp(field)
                ? texts
                : texts.replacingLongerThan(
                        ValueAbbreviator.MAX_UNABBREVIATED_BYTES, text -> ValueAbbreviator.abbreviate(field, text));
    }

    public long memoryBytes() {
        long bytes = 0;
        for (Dictionary dictionary : byField.values()) {
            bytes += dictionary.memoryBytes();
        }
        return bytes;
    }
}
