package io.tidemark.storage.maintenance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Revisions;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.StoredMonth;
import io.tidemark.storage.catalog.Watermarks;
import io.tidemark.storage.maintenance.MaintenanceTask.Kind;
import io.tidemark.storage.segment.SegmentMetadata;
import java.util.ArrayList;
import java.util.List;

/**
 * One month's part of a {@link MaintenancePlan}. It is cached until the month or the settings change, or until a day
 * ends or a grain expires.
 */
final class MonthPlan {
    /**
     * A rollup waits for a quiet period, but no longer than this, so that a steady trickle of events cannot starve it.
     */
    private static final long MAX_ROLLUP_DELAY_MILLIS = 30_000;
    /** The same for compaction. Waiting lets it merge more runs at once, which rewrites each event fewer times. */
    private static final long MAX_COMPACTION_DELAY_MILLIS = 3_000;
    /** An ended day with fewer runs is still quick to query, so its compaction can wait as long as its rollup does. */
    private static final int MANY_RUNS = 64;

    /**
     * Weak keys are compared by identity. That works because manifests share a month's object until the month changes,
     * and it drops a plan together with its month.
     */
    private static final Cache<StoredMonth, MonthPlan> CACHE =
            Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

    private final SiteCalendar calendar;
    private final StoragePolicy policy;
    private final long nowMillis;
    /** The latest version among the month's ended days. While it keeps rising, history is being imported. */
    private final long historyVersion;

    private final List<MaintenanceTask> tasks = new ArrayList<>();
    private final Watermarks watermarks = new Watermarks();
    private final long firstDueAt;
    private final long validUntilMillis;
    private boolean settled = true;

    private MonthPlan(StoredMonth month, SiteCalendar calendar, StoragePolicy policy, long nowMillis) {
        this.calendar = calendar;
        this.policy = policy;
        this.nowMillis = nowMillis;
        this.historyVersion = month.days().stream()
                .filter(policy::hasEnded)
                .mapToLong(StoredDay::version)
                .max()
                .orElse(0);
        // Newest first, because recent days are queried most.
        for (int i = month.days().size() - 1; i >= 0; i--) {
            planDay(month.days().get(i));
        }
        planMonth(month);
        this.firstDueAt = tasks.stream().mapToLong(MaintenanceTask::dueAt).min().orElse(StoragePolicy.NEVER);
        this.validUntilMillis = policy.nextChange(month);
    }

    static MonthPlan of(StoredMonth month, SiteCalendar calendar, StoragePolicy policy, long nowMillis) {
        MonthPlan plan = CACHE.getIfPresent(month);
        if (plan == null
                || nowMillis < plan.nowMillis
                || nowMillis >= plan.validUntilMillis
                || !policy.hasSameSettings(plan.policy)) {
            plan = new MonthPlan(month, calendar, policy, nowMillis);
            CACHE.put(month, plan);
        }
        return plan;
    }

    List<MaintenanceTask> tasks() {
        return tasks;
    }

    /** When its earliest task is due, in epoch milliseconds. */
    long firstDueAt() {
        return firstDueAt;
    }

    Watermarks watermarks() {
        return watermarks;
    }

    boolean isSettled() {
        return settled;
    }

    private void planDay(StoredDay day) {
        planCompaction(day);
        planRollupOrRawExpiry(day);
        if (day.rollup().grains().contains(Grain.MINUTE)) {
            add(Kind.EXPIRE_MINUTES, day, policy.expiry(day, Grain.MINUTE));
        }
        if (day.rollup().grains().contains(Grain.HOUR)) {
            add(Kind.EXPIRE_HOURS, day, policy.expiry(day, Grain.HOUR));
        }
    }

    private void planCompaction(StoredDay day) {
        List<SegmentMetadata> inputs = CompactionPolicy.forOpenDay(day);
        if (!inputs.isEmpty()) {
            boolean slowsQueries = day.freshEvents() >= CompactionPolicy.FRESH_ROWS_THRESHOLD;
            long maxDelayMillis = policy.hasEnded(day) && day.runs().size() < MANY_RUNS
                    ? MAX_ROLLUP_DELAY_MILLIS
                    : MAX_COMPACTION_DELAY_MILLIS;
            long quietAt =
                    afterQuietPeriod(versionToWaitFor(day), inputs.get(0).run().revision(), maxDelayMillis);
            add(Kind.COMPACT, day, slowsQueries ? nowMillis : quietAt);
        }
    }

    /** A day's raw events may expire only once its rollups are up to date and none is pruned, so it never needs both tasks. */
    private void planRollupOrRawExpiry(StoredDay day) {
        boolean ended = policy.hasEnded(day);
        boolean differsFromPolicy = !day.rollup().schema().equals(policy.schemaOf(day))
                || !day.rollup().grains().containsAll(policy.grainsOf(day));
        if (day.staleSince() != 0 || differsFromPolicy) {
            int hour = firstStaleHour(day, differsFromPolicy);
            long quietAt = day.staleSince() == 0
                    ? nowMillis
                    : afterQuietPeriod(versionToWaitFor(day), day.staleSince(), MAX_ROLLUP_DELAY_MILLIS);
            watermarks.pullBack(day, hour, calendar);
            settled &= !ended;
            if (ended) {
                add(Kind.ROLL_UP_DAY, day, quietAt);
            } else {
                add(
                        Kind.ROLL_UP_HOURS,
                        day,
                        Math.max(quietAt, day.hourSpan(hour).to()));
            }
        } else if (!ended) {
            add(Kind.ROLL_UP_DAY, day, day.span().to());
        } else if (policy.differsInPruning(day)) {
            // The rollups that exist are right, so the watermarks stay.
            settled = false;
            add(Kind.ROLL_UP_DAY, day, nowMillis);
        } else if (!day.sealed() && policy.nextPruningChange(day) != StoragePolicy.NEVER) {
            add(Kind.ROLL_UP_DAY, day, policy.nextPruningChange(day));
        } else if (!day.sealed()) {
            add(Kind.EXPIRE_RAW, day, policy.rawExpiry(day));
        }
    }

    private void planMonth(StoredMonth month) {
        if (month.isRolledUp() && month.rollup().schema().equals(policy.schemaOf(month))) {
            return;
        }
        watermarks.pullBack(Grain.MONTH, month.span().from());
        settled &= nowMillis < month.span().to();
        // The month waits until each of its days has a day rollup. Building one changes the month, which is then
        // planned again.
        if (month.days().stream().allMatch(day -> day.rollup().grains().contains(Grain.DAY))) {
            long quietAt = afterQuietPeriod(month.version(), month.rollup().stamp(), MAX_ROLLUP_DELAY_MILLIS);
            tasks.add(new MaintenanceTask(
                    Kind.ROLL_UP_MONTH,
                    month.firstDay(),
                    Math.max(quietAt, month.span().to())));
        }
    }

    /**
     * The first hour whose events the rollups lack. If all rollups must be rebuilt, that is the first hour with events.
     */
    private static int firstStaleHour(StoredDay day, boolean differsFromPolicy) {
        boolean allStale = day.rollup().grains().isEmpty() || (differsFromPolicy && day.staleSince() == 0);
        for (int hour = 0; hour < day.hourVersions().size(); hour++) {
            if (day.hourVersion(hour) > (allStale ? 0 : day.rollup().stamp())) {
                return hour;
            }
        }
        return 0;
    }

    /**
     * Ended days wait for one another. An import then has the processors to itself, and a day that it comes back to, as
     * with the logs of several servers, is rewritten only once.
     */
    private long versionToWaitFor(StoredDay day) {
        return policy.hasEnded(day) ? historyVersion : day.version();
    }

    /** When events will have been quiet for long enough, or the task will have waited too long, whichever is first. */
    private long afterQuietPeriod(long version, long waitingSinceRevision, long maxDelayMillis) {
        // A revision that is well ahead of the clock means that the clock was set back. Waiting for it could take days.
        boolean isAhead = Revisions.toMillis(version) > nowMillis + MAX_ROLLUP_DELAY_MILLIS;
        return isAhead
                ? nowMillis
                : Math.min(
                        Revisions.toMillis(version) + MaintenancePlan.QUIET_PERIOD_MILLIS,
                        Revisions.toMillis(waitingSinceRevision) + maxDelayMillis);
    }

    private void add(Kind kind, StoredDay day, long dueAt) {
        if (dueAt != StoragePolicy.NEVER) {
            tasks.add(new MaintenanceTask(kind, day.date(), dueAt));
        }
    }
}
