package io.tidemark.storage.postgres.data;

import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.column.StreamedTexts;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.tidemark.storage.rollup.RollupPart;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.util.BitSet;
import java.util.stream.Stream;

/** Reads and rewrites one row of {@code rollups} without holding its dictionary in memory. Its methods block. */
public final class StreamedRollup {
    private static final String ONE_ROW =
            "rollups WHERE site_id = $1 AND grain = $2 AND starts_at = $3 AND dimension = $4 AND part = $5";

    private final Transaction transaction;
    private final Row summary;
    private final Object[] key;

    StreamedRollup(Transaction transaction, Row summary) {
        this.transaction = transaction;
        this.summary = summary;
        this.key = Stream.of("site_id", "grain", "starts_at", "dimension", "part")
                .map(summary::getValue)
                .toArray();
    }

    public Grain grain() {
        return Grain.named(summary.getString("grain"));
    }

    public String dimension() {
        return summary.getString("dimension");
    }

    /** The size of its vectors in their encoded form. */
    public long vectorBytes() {
        return summary.getLong("vector_bytes");
    }

    public StreamedTexts texts() {
        return StreamedDictionaries.texts(transaction, select(StreamedDictionaries.IF_SMALL), ONE_ROW, key);
    }

    public RollupPart readWithoutTexts() {
        return RollupStore.part(select("format, slots, ''::bytea AS dictionary, codes, names, vectors"));
    }

    /** Replaces its cells, and keeps only the texts that had {@code keptCodes}. Without cells, the row is deleted. */
    public void replace(RollupPart cells, BitSet keptCodes) {
        if (cells.count() == 0) {
            transaction.run("DELETE FROM " + ONE_ROW, key);
            return;
        }
        var splice = StreamedDictionaries.Splice.keeping(keptCodes, texts());
        Stream<Object> values = Stream.of(
                splice.starts(),
                splice.lengths(),
                SqlTypes.bytea(cells.slots()),
                SqlTypes.bytea(cells.codes()),
                cells.vectors().keySet().toArray(String[]::new),
                cells.vectors().values().stream().map(SqlTypes::bytea).toArray(Buffer[]::new));
        transaction.run(
                "UPDATE rollups SET dictionary = " + StreamedDictionaries.SPLICED
                        + ", slots = $3, codes = $4, names = $5, vectors = $6"
                        + " WHERE site_id = $7 AND grain = $8 AND starts_at = $9 AND dimension = $10 AND part = $11",
                Stream.concat(values, Stream.of(key)).toArray());
    }

    private Row select(String columns) {
        return transaction
                .read("SELECT " + columns + " FROM " + ONE_ROW, key)
                .iterator()
                .next();
    }
}
