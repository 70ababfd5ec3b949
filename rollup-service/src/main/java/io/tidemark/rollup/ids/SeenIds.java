package io.tidemark.rollup.ids;

import static java.util.Objects.requireNonNullElseGet;

import io.tidemark.model.event.Event;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.catalog.Revisions;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.IdStore;
import io.tidemark.storage.postgres.data.IdStore.Addition;
import io.tidemark.storage.postgres.data.IdStore.IdRun;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import it.unimi.dsi.fastutil.longs.LongSets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The hashes of the event ids that one site has seen. The newest, the <em>tail</em>, are held in memory; the others are
 * looked up in sorted runs in PostgreSQL.
 *
 * <p>This is a cache of what {@link IdStore} holds. It is used only under the site's lock, where it first catches up
 * with what other workers have added.
 */
public final class SeenIds {
    /** An id is remembered for at least this long. */
    public static final long RETENTION_MILLIS = 7 * SiteCalendar.DAY_MILLIS;

    /** The tail becomes a run when it has this many hashes, or is a day old. */
    private static final int MAX_TAIL_HASHES = 750_000;
    /** A tail that had to be read from the database becomes a run if it has this many hashes. */
    private static final int MIN_RUN_HASHES = 10_000;

    private static final long MAX_TAIL_AGE_IN_REVISIONS = Revisions.fromMillis(SiteCalendar.DAY_MILLIS);

    private static final long OVERHEAD_BYTES = 500;
    private static final long RUN_OVERHEAD_BYTES = 100;
    /** Eight bytes in a hash table that is about half full. */
    private static final long BYTES_PER_TAIL_HASH = 16;

    private Map<IdRun, SortedRun> runs = new HashMap<>();
    private LongOpenHashSet tail = new LongOpenHashSet();
    /** The revision that added the oldest hash of the tail, or 0 if the tail is empty. */
    private long tailSinceRevision;
    /** The site's id revision that this object reflects, or 0 if it has read nothing yet. */
    private long revision;

    private String epoch = "";

    /**
     * Returns the indexes of the ids that were seen before, which includes earlier in this array. The others are stored
     * as part of the change, and count as seen from now on. {@link Event#NONE} is never a repeat.
     */
    public BitSet repeats(long[] ids, SiteChange change, BloomFilters filters) {
        boolean isCold = revision == 0;
        catchUp(change, filters);
        // If a worker has too many sites for its memory, their ids are evicted between writes. Turning a long tail into
        // a run at once saves reading it again for every write.
        int maxTailHashes = isCold && tail.size() >= MIN_RUN_HASHES ? 0 : MAX_TAIL_HASHES;
        BitSet repeats = new BitSet();
        LongSet inRuns = findInRuns(ids, change, filters);
        LongArrayList added = new LongArrayList();
        for (int i = 0; i < ids.length; i++) {
            if (ids[i] == Event.NONE) {
                continue;
            }
            if (!inRuns.contains(ids[i]) && tail.add(ids[i])) {
                added.add(ids[i]);
            } else {
                repeats.set(i);
            }
        }
        if (!added.isEmpty()) {
            store(added.toLongArray(), maxTailHashes, change);
        }
        return repeats;
    }

    /**
     * Deletes the stored ids that are past their retention, and returns when to do so next, if any are left. That is a
     * day after the oldest of them expires, so that ids cost a site at most one turn a day.
     */
    public static OptionalLong expire(IdStore store, long nowMillis) {
        return store.expireBefore(Revisions.fromMillis(nowMillis - RETENTION_MILLIS))
                .map(oldest -> OptionalLong.of(Revisions.toMillis(oldest) + RETENTION_MILLIS + SiteCalendar.DAY_MILLIS))
                .orElse(OptionalLong.empty());
    }

    private void catchUp(SiteChange change, BloomFilters filters) {
        long oldestKept = change.revision() - Revisions.fromMillis(RETENTION_MILLIS);
        // Start over if the tail has expired hashes, or in a new epoch: a restored database may lack hashes that are
        // held here.
        if ((tailSinceRevision != 0 && tailSinceRevision < oldestKept)
                || !change.epoch().equals(epoch)) {
            epoch = change.epoch();
            runs.clear();
            clearTail();
            revision = 0;
        }
        if (change.idRevision() != revision) {
            Map<IdRun, SortedRun> known = runs;
            runs = new HashMap<>();
            for (IdRun run : change.tables().ids().runs()) {
                runs.put(
                        run,
                        requireNonNullElseGet(
                                known.get(run),
                                () -> SortedRun.read(run, change.tables().ids())));
            }
            known.keySet().stream().filter(run -> !runs.containsKey(run)).forEach(run -> filters.forget(run, change));
            // A run that is newer than this object has taken in the tail that is held here.
            if (runs.keySet().stream().anyMatch(run -> run.revision() > revision)) {
                clearTail();
            }
            for (Addition addition : change.tables().ids().tailAfter(revision)) {
                tailSinceRevision = tailSinceRevision == 0 ? addition.revision() : tailSinceRevision;
                tail.addAll(LongArrayList.wrap(addition.hashes()));
            }
            revision = change.idRevision();
        }
        runs.keySet().removeIf(run -> run.revision() < oldestKept);
    }

    /**
     * Returns those of the ids that are in a stored run. It reads each block that may have one; where a Bloom filter is
     * loaded, that is hardly any.
     */
    private LongSet findInRuns(long[] ids, SiteChange change, BloomFilters filters) {
        if (runs.isEmpty()) {
            return LongSets.EMPTY_SET;
        }
        // Once the ids are sorted, those that a merged run covers lie together.
        long[] sortedIds = Arrays.stream(ids).filter(id -> id != Event.NONE).toArray();
        LongArrays.radixSort(sortedIds);
        Map<IdRun, BloomFilter> filtersByRun = filters.of(runs.keySet(), change);
        DuplicateCandidates candidates = new DuplicateCandidates(change.tables().ids());
        runs.forEach((run, sorted) -> {
            sorted.findCandidates(sortedIds, filtersByRun.get(run), candidates);
            candidates.checkIfMany();
        });
        return candidates.confirmed();
    }

    private void store(long[] added, int maxTailHashes, SiteChange change) {
        change.markIdsChanged();
        revision = change.revision();
        tailSinceRevision = tailSinceRevision == 0 ? revision : tailSinceRevision;
        if (tail.size() < maxTailHashes && revision - tailSinceRevision < MAX_TAIL_AGE_IN_REVISIONS) {
            change.tables().ids().add(new Addition(revision, added));
            return;
        }
        IdRun run = IdRun.ofAnyHash(revision);
        runs.put(run, SortedRun.write(run, tail.toLongArray(), change.tables().ids()));
        change.tables().ids().deleteTail();
        clearTail();
    }

    private void clearTail() {
        tail = new LongOpenHashSet();
        tailSinceRevision = 0;
    }

    public long memoryBytes() {
        return OVERHEAD_BYTES
                + BYTES_PER_TAIL_HASH * tail.size()
                + runs.values().stream()
                        .mapToLong(run -> RUN_OVERHEAD_BYTES + (long) Long.BYTES * run.fences().length)
                        .sum();
    }
}
