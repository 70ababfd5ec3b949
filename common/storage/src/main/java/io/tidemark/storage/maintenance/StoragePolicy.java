package io.tidemark.storage.maintenance;

import io.tidemark.model.site.Retention;
import io.tidemark.model.site.SiteSettings;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Revisions;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.RollupState;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.StoredMonth;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What should be stored for a site at one moment, according to its settings: which rollups, with which schema, and
 * until when. Times are in epoch milliseconds.
 */
public final class StoragePolicy {
    static final long NEVER = Long.MAX_VALUE;

    private static final long QUIET_MILLIS_BEFORE_EXPIRY = SiteCalendar.DAY_MILLIS;

    /** A day keeps all its day rollups for this long, because most ranges end with it or start with it meanwhile. */
    private static final int RECENT_DAYS = 31;

    /**
     * The usual lengths of longer ranges that end today. Such a range reads month rollups, and day rollups for the rest
     * of the month in which it starts. So those days have all their day rollups again while that is the case.
     */
    private static final List<Integer> USUAL_RANGE_DAYS = List.of(91, 365);

    private final RollupSchema schema;
    private final Retention retention;
    private final long nowMillis;
    private final boolean rolloutComplete;

    /**
     * @param rolloutComplete whether the last process of release 0.1 has gone. Only then do rollups gain
     *     {@code channel}. An old worker would rebuild them without it, and the two releases would keep undoing each
     *     other's work. Only then are rollups pruned, too, which release 0.1 would take for days without events.
     */
    public StoragePolicy(SiteSettings settings, long nowMillis, boolean rolloutComplete) {
        this.schema = rolloutComplete ? RollupSchema.of(settings).withChannel() : RollupSchema.of(settings);
        this.retention = settings.retention();
        this.nowMillis = nowMillis;
        this.rolloutComplete = rolloutComplete;
    }

    /** A sealed day keeps its schema, because it has no raw events to rebuild its rollups from. */
    public RollupSchema schemaOf(StoredDay day) {
        return day.sealed() ? day.rollup().schema() : schemaFor(day.rollup());
    }

    /** A month can hold only what each of its sealed days holds. */
    public RollupSchema schemaOf(StoredMonth month) {
        return month.days().stream()
                .filter(StoredDay::sealed)
                .map(this::schemaOf)
                .reduce(schemaFor(month.rollup()), RollupSchema::intersect);
    }

    /** A rollup that has {@code channel} keeps it, even if a process of release 0.1 connects again. */
    private RollupSchema schemaFor(RollupState stored) {
        return stored.schema().hasChannel() && !schema.hasChannel() ? schema.withChannel() : schema;
    }

    /** The grains that a day should have now: those that have not expired, and the day grain only once it has ended. */
    public Set<Grain> grainsOf(StoredDay day) {
        Set<Grain> grains = EnumSet.of(Grain.MINUTE, Grain.HOUR, Grain.DAY);
        grains.removeIf(grain -> nowMillis >= expiry(day, grain) || (grain == Grain.DAY && !hasEnded(day)));
        if (day.sealed()) {
            grains.retainAll(day.rollup().grains());
        }
        return grains;
    }

    /**
     * The grains at which a day should now lack the rollups that {@link RollupPruner} finds not worth storing. That is
     * never the case before it has ended, or once its raw events are due to expire.
     */
    public Set<Grain> prunedGrainsOf(StoredDay day) {
        if (!hasEnded(day) || day.sealed() || nowMillis >= endOfRetention(day, retention.rawDays())) {
            return Set.of();
        }
        Set<Grain> grains = grainsOf(day);
        if (timesWithAllDayRollups(day).anyMatch(time -> time.from() <= nowMillis && nowMillis < time.to())) {
            grains.remove(Grain.DAY);
        }
        if (!rolloutComplete) {
            grains.retainAll(day.rollup().pruned().keySet());
        }
        return grains;
    }

    /**
     * The grains to prune when a day's rollups are built. A worker that still waits for the rollout cannot encode the
     * day's new segments. It therefore prunes nothing, and that brings a worker back to the day afterwards.
     */
    public Set<Grain> grainsToPrune(StoredDay day) {
        return rolloutComplete ? prunedGrainsOf(day) : Set.of();
    }

    /** Whether the day is pruned at other grains than it should be. A grain that has expired does not count. */
    boolean differsInPruning(StoredDay day) {
        Set<Grain> stored = grainsOf(day);
        stored.retainAll(day.rollup().pruned().keySet());
        return !stored.equals(prunedGrainsOf(day));
    }

    /** The next time at which a day that has ended needs pruning, or needs its pruned rollups back. */
    long nextPruningChange(StoredDay day) {
        long rawEnd = endOfRetention(day, retention.rawDays());
        if (!rolloutComplete && day.rollup().pruned().isEmpty()) {
            return NEVER;
        }
        return LongStream.concat(
                        timesWithAllDayRollups(day).flatMapToLong(time -> LongStream.of(time.from(), time.to())),
                        LongStream.of(rawEnd))
                .filter(time -> nowMillis < time && time <= rawEnd)
                .min()
                .orElse(NEVER);
    }

    private static Stream<TimeRange> timesWithAllDayRollups(StoredDay day) {
        long end = day.span().to();
        int daysSinceMonthBegan = day.date().getDayOfMonth();
        return Stream.concat(
                Stream.of(new TimeRange(day.span().from(), end + RECENT_DAYS * SiteCalendar.DAY_MILLIS)),
                USUAL_RANGE_DAYS.stream()
                        .map(days -> new TimeRange(
                                end + (days - 1 - daysSinceMonthBegan) * SiteCalendar.DAY_MILLIS,
                                end + days * SiteCalendar.DAY_MILLIS)));
    }

    boolean hasSameSettings(StoragePolicy other) {
        return rolloutComplete == other.rolloutComplete
                && schema.equals(other.schema)
                && retention.equals(other.retention);
    }

    /** The next time at which the month or one of its days ends, the minutes or hours of a day expire, or its pruning changes. */
    long nextChange(StoredMonth month) {
        LongStream ofDays = month.days().stream()
                .flatMapToLong(day -> LongStream.of(
                        day.span().to(), expiry(day, Grain.MINUTE), expiry(day, Grain.HOUR), nextPruningChange(day)));
        return LongStream.concat(ofDays, LongStream.of(month.span().to()))
                .filter(time -> time > nowMillis)
                .min()
                .orElse(NEVER);
    }

    boolean hasEnded(StoredDay day) {
        return nowMillis >= day.span().to() || day.sealed();
    }

    long expiry(StoredDay day, Grain grain) {
        return switch (grain) {
            case MINUTE -> endOfRetention(day, retention.minuteDays());
            case HOUR -> endOfRetention(day, retention.hourDays());
            case DAY, MONTH -> NEVER;
        };
    }

    /**
     * When a day's raw events expire. That is never within a day of their last change, so that an old day that is being
     * imported is complete before it is sealed.
     */
    public long rawExpiry(StoredDay day) {
        return Math.max(
                endOfRetention(day, retention.rawDays()),
                Revisions.toMillis(day.version()) + QUIET_MILLIS_BEFORE_EXPIRY);
    }

    private static long endOfRetention(StoredDay day, @Nullable Integer keptDays) {
        return keptDays == null ? NEVER : day.span().to() + keptDays * SiteCalendar.DAY_MILLIS;
    }
}
