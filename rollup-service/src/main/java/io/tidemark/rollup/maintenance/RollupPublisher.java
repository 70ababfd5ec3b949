package io.tidemark.rollup.maintenance;

import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.rollup.RollupBuilder;
import io.tidemark.engine.rollup.RollupBuilder.Result;
import io.tidemark.engine.rollup.RollupBuilder.Span;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Revisions;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.RollupState;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.StoredMonth;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.maintenance.RollupPruner;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.SiteChange;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rebuilds rollups without holding the site's lock, and then publishes them, stamped with the revision that they were
 * built from. Events that arrived meanwhile do not invalidate the work. They only leave their own hours stale, so a
 * steady trickle of events cannot starve rollups.
 */
public final class RollupPublisher {
    /** The minutes of a day with more events than this are built one hour at a time, to bound memory. */
    private static final long LARGE_DAY_EVENTS = 500_000;

    private final Database database;
    private final Clock clock;
    private final long startRevision;

    public RollupPublisher(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
        this.startRevision = Revisions.fromMillis(clock.millis());
    }

    /**
     * Rebuilds a day's rollups. Where it can, it keeps the minutes of hours that have not changed.
     *
     * @param prunedGrains the grains at which to store only the rollups that are worth it
     * @throws SupersededException if the day's rollups have changed since the snapshot
     */
    public void rollUp(
            SiteSnapshot snapshot, StoredDay day, Set<Grain> grains, RollupSchema schema, Set<Grain> prunedGrains) {
        Set<String> leftOut = grains.contains(Grain.DAY) && !day.sealed()
                ? knownNotToFit(day.rollup())
                : day.rollup().leftOut();
        // Minutes can be weighed only all together. Those of a large day are not worth building again for that.
        boolean weighsMinutes = prunedGrains.contains(Grain.MINUTE)
                && !day.rollup().pruned().containsKey(Grain.MINUTE)
                && day.events() <= LARGE_DAY_EVENTS;
        boolean keepsMinutes = grains.contains(Grain.MINUTE)
                && !weighsMinutes
                && day.rollup().prunedAt(Grain.MINUTE).isEmpty()
                && leftOut.equals(day.rollup().leftOut())
                && day.rollup().grains().contains(Grain.MINUTE)
                && day.rollup().schema().equals(schema);
        List<TimeRange> minuteRanges =
                changedHours(day, keepsMinutes ? day.rollup().stamp() : 0);
        List<Span> spans = new ArrayList<>();
        for (Grain grain : grains) {
            (grain == Grain.MINUTE ? minuteRanges : List.of(day.span()))
                    .forEach(range -> spans.add(new Span(grain, range)));
        }
        Result built = new RollupBuilder(snapshot, schema, spans).build(leftOut);
        if (day.sealed() && !built.leftOut().equals(leftOut)) {
            throw new IllegalStateException("The rollups of " + day.date() + " are all that is left of it, and cannot"
                    + " take in its late events in this heap.");
        }
        // The raw events may expire once nothing is pruned. A rollup that has fitted before must not be lost that way.
        boolean losesPruned =
                day.rollup().pruned().values().stream().flatMap(Set::stream).anyMatch(built.leftOut()::contains);
        if (losesPruned && !prunedGrains.contains(Grain.DAY)) {
            throw new IllegalStateException(
                    "The pruned rollups of " + day.date() + " cannot be built again in this heap,"
                            + " so its raw events are kept. Give the worker more memory.");
        }
        Map<Grain, Set<String>> pruned = prunedGrains.stream()
                .collect(toUnmodifiableMap(
                        grain -> grain,
                        grain -> grain == Grain.MINUTE && keepsMinutes
                                ? Set.of()
                                : RollupPruner.choose(built.entries(), grain, day.events())));
        RollupState rollup = new RollupState(snapshot.manifest().revision(), grains, schema, built.leftOut(), pruned);
        database.useTransaction(transaction -> {
            SiteChange change = SiteChange.begin(transaction, snapshot.site(), clock);
            StoredDay current = change.day(day.date());
            SupersededException.unless(current.rollup().equals(day.rollup()) && current.sealed() == day.sealed());
            if (day.rollup().stamp() != 0) {
                minuteRanges.forEach(range -> change.tables().rollups().delete(Grain.MINUTE, range));
                change.tables().rollups().delete(Grain.HOUR, day.span());
                change.tables().rollups().delete(Grain.DAY, day.span());
            }
            change.tables()
                    .rollups()
                    .write(built.entries().stream()
                            .filter(entry -> !rollup.prunedAt(entry.grain()).contains(entry.dimension()))
                            .toList());
            // The late events of a sealed day are in its rollups now, and would count twice if they were kept.
            StoredDay remaining =
                    day.sealed() ? change.tables().segments().deleteFrom(current, day.segments()) : current;
            change.save(List.of(remaining.withRollup(rollup)));
        });
    }

    /**
     * Rebuilds a month's rollup.
     *
     * @throws SupersededException if the month has been rolled up since the snapshot
     */
    public void rollUp(SiteSnapshot snapshot, StoredMonth month, RollupSchema schema) {
        Set<String> leftOut = Stream.concat(
                        knownNotToFit(month.rollup()).stream(),
                        month.days().stream().flatMap(day -> day.rollup().leftOut().stream()))
                .collect(toSet());
        Result built = new RollupBuilder(snapshot, schema, List.of(new Span(Grain.MONTH, month.span()))).build(leftOut);
        RollupState rollup =
                new RollupState(snapshot.manifest().revision(), Set.of(Grain.MONTH), schema, built.leftOut());
        database.useTransaction(transaction -> {
            SiteChange change = SiteChange.begin(transaction, snapshot.site(), clock);
            SupersededException.unless(change.saveMonth(month.firstDay(), rollup));
            change.tables().rollups().delete(Grain.MONTH, month.span());
            change.tables().rollups().write(built.entries());
            change.save(List.of());
        });
    }

    /**
     * The dimensions not to try again. Each attempt takes memory from queries, so a dimension that was left out is
     * tried again only after the worker has restarted, perhaps with a larger heap.
     */
    private Set<String> knownNotToFit(RollupState rollup) {
        return rollup.stamp() > startRevision ? rollup.leftOut() : Set.of();
    }

    /** Ranges of whole hours that cover all that changed after a revision. */
    private static List<TimeRange> changedHours(StoredDay day, long revision) {
        List<TimeRange> hours = IntStream.range(0, day.hourVersions().size())
                .filter(hour -> day.hourVersion(hour) > revision)
                .mapToObj(day::hourSpan)
                .toList();
        return hours.isEmpty() || day.events() > LARGE_DAY_EVENTS
                ? hours
                : List.of(new TimeRange(
                        hours.get(0).from(), hours.get(hours.size() - 1).to()));
    }
}
