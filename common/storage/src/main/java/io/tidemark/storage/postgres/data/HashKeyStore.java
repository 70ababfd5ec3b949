package io.tidemark.storage.postgres.data;

import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.event.Field;
import io.tidemark.storage.catalog.HashKeys;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.PackedTexts;
import io.tidemark.storage.postgres.SqlSession;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out a day's {@link HashKeys} from its stored events. Its methods block. */
public final class HashKeyStore {
    private static final String IN_SEGMENTS = """
            SELECT dictionary FROM segment_columns WHERE %1$s
            UNION SELECT dictionary FROM encoded_columns WHERE %1$s""".formatted("""
            site_id = $1 AND field = $3
                AND segment_id = ANY (ARRAY(SELECT id FROM segments WHERE site_id = $1 AND day = $2))""");
    private static final String IN_FRESH_ROWS = """
            SELECT DISTINCT fields::json ->> $3::text FROM fresh_events
            WHERE site_id = $1 AND day = $2 AND fields::json ->> $3::text IS NOT NULL""";

    private final Transaction transaction;
    private final long siteId;

    HashKeyStore(Transaction transaction, long siteId) {
        this.transaction = transaction;
        this.siteId = siteId;
    }

    /**
     * Returns the day with the keys that its events still name, as is needed after some of them have been erased. A
     * sealed day keeps its keys, because the events that named them have expired.
     */
    public StoredDay refresh(StoredDay day) {
        return day.sealed() || day.hashKeys().equals(HashKeys.NONE) ? day : day.withHashKeys(read(day));
    }

    private HashKeys read(StoredDay day) {
        Object[] arguments = {siteId, day.date(), Field.HASH_KEY.label()};
        var inFreshRows = transaction.select(row -> row.getString(0), IN_FRESH_ROWS, arguments);
        Dictionary inSegments = new Dictionary();
        transaction
                .run(IN_SEGMENTS, arguments)
                .forEach(row -> new PackedTexts(SqlTypes.bytes(row, "dictionary"))
                        .addAllTo(inSegments, MemoryAccount.UNMETERED));
        return HashKeys.of(Stream.concat(
                SqlSession.await(inFreshRows).stream(),
                IntStream.range(1, inSegments.size()).mapToObj(inSegments::text)));
    }
}
