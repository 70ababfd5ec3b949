package io.tidemark.rollup.maintenance;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.memory.MemoryScope;
import io.tidemark.model.error.ApiException;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.SegmentStore;
import io.tidemark.storage.segment.SegmentData;
import io.tidemark.storage.segment.SegmentEncoder;
import io.tidemark.storage.segment.SegmentMetadata;
import java.time.Clock;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Replaces segments of format 1 by the same in format 2. Each takes one transaction, so a worker that is killed leaves
 * every segment whole in one format or the other.
 */
final class SegmentRewriter {
    private static final Logger LOG = Logger.getLogger(SegmentRewriter.class);

    private final Database database;
    private final Clock clock;

    SegmentRewriter(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /**
     * Rewrites those of a day's segments that fit in memory. It stops if a process of release 0.1 is connected, which
     * could not read them.
     *
     * @throws SupersededException if one of them has been deleted
     */
    void encode(SiteSnapshot snapshot, StoredDay day) {
        if (day.sealed()) {
            return; // Its late events are about to be rolled up and deleted.
        }
        for (SegmentMetadata segment : day.segments()) {
            if (!segment.isFresh() && !segment.isEncoded() && database.rollout().isComplete()) {
                encodeIfItFits(snapshot, segment);
            }
        }
    }

    private void encodeIfItFits(SiteSnapshot snapshot, SegmentMetadata segment) {
        try (MemoryScope memory = new MemoryScope(snapshot.memory())) {
            SegmentData plain = snapshot.stored().readSegment(segment, memory);
            // The result is copied once more, into the message to PostgreSQL.
            memory.reserve(SegmentEncoder.memoryBytes(plain) + plain.memoryBytes());
            SegmentData encoded = SegmentEncoder.encode(plain);
            database.useTransaction(transaction -> {
                new SegmentStore(transaction, snapshot.site().id()).write(List.of(encoded));
                SiteChange change = SiteChange.begin(transaction, snapshot.site(), clock);
                StoredDay current = change.day(segment.day());
                change.save(List.of(change.tables().segments().deleteFrom(current, List.of(segment))));
            });
        } catch (ApiException error) {
            if (error.code() != ApiException.Code.QUERY_TOO_LARGE) {
                throw error;
            }
            LOG.warnf(
                    "A segment of site %s on %s is too large to rewrite in this heap, so it takes more disk.",
                    snapshot.site().name(), segment.day());
        }
    }
}
