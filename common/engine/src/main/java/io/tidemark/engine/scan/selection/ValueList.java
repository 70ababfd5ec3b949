package io.tidemark.engine.scan.selection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.engine.scan.table.Table;
import io.tidemark.engine.scan.table.ValueHashes;
import io.tidemark.model.filter.Filter;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.IntColumn;
import io.tidemark.storage.column.TextColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;

/**
 * An {@code in} condition, evaluated on each table's own texts. If a table has none of the values, as most days have
 * none of one user's events, its rows are not read at all. Thread-safe.
 */
final class ValueList {
    private final Filter.Match match;
    private final IntSet hashes = new IntOpenHashSet();

    ValueList(Filter.Match match) {
        this.match = match;
        match.values().forEach(value -> hashes.add(ValueHashes.of(value.getBytes(UTF_8))));
    }

    /** The rows that have one of the values or, if {@code negated}, none of them. */
    SelectedRows narrow(Table table, boolean negated, SelectedRows rows, ScanBuffers buffers) {
        TextColumn texts = table.texts(match.field());
        IntArrayList listed = findCodes(texts, table.hashesByCode(match.field()), buffers);
        if (listed.isEmpty()) {
            return negated ? rows : new SelectedRows(rows.rows(), 0);
        }
        IntColumn codesByRow = table.codes(match.field());
        if (listed.size() == 1 && !negated && rows.isContiguous()) {
            // Searching the column for one code is several times faster than looking up a verdict for each row.
            int from = rows.rows()[0];
            int[] kept = buffers.take(rows.count());
            return new SelectedRows(kept, codesByRow.indexesOf(listed.getInt(0), from, from + rows.count(), kept));
        }
        byte[] verdicts = new byte[texts.size()];
        Arrays.fill(verdicts, Verdicts.FAILS);
        listed.forEach(code -> verdicts[code] = Verdicts.PASSES);
        int[] codes = buffers.temporaryInts(rows.count());
        codesByRow.gatherAscending(rows.rows(), rows.count(), codes);
        return new Verdicts(verdicts, listed::contains, () -> {}).select(rows, codes, negated, buffers);
    }

    private IntArrayList findCodes(TextColumn texts, IntColumn hashesByCode, ScanBuffers buffers) {
        int[] candidates = buffers.temporaryInts(texts.size());
        int count = 0;
        if (hashes.size() == 1) {
            count = hashesByCode.indexesOf(hashes.iterator().nextInt(), 0, texts.size(), candidates);
        } else {
            for (int code = 0; code < texts.size(); code++) {
                candidates[count] = code;
                count += hashes.contains(hashesByCode.get(code)) ? 1 : 0;
            }
        }
        IntArrayList codes = new IntArrayList();
        for (int i = 0; i < count; i++) {
            int code = candidates[i];
            if (match.values().contains(code == Dictionary.MISSING ? Filter.MISSING : texts.text(code))) {
                codes.add(code);
            }
        }
        return codes;
    }
}
