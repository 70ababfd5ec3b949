package io.tidemark.rollup.maintenance;

import static io.tidemark.storage.postgres.SqlSession.await;
import static java.util.Objects.requireNonNull;

import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.execution.Engine;
import io.tidemark.engine.execution.QueryBudget;
import io.tidemark.engine.execution.ScanThreadPool;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.execution.TypedSnapshot;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.memory.MemoryPriority;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.site.Site;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.rollup.ids.RunMerger;
import io.tidemark.rollup.ids.SeenIds;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.StoredMonth;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.maintenance.CompactionPolicy;
import io.tidemark.storage.maintenance.MaintenancePlan;
import io.tidemark.storage.maintenance.MaintenanceTask;
import io.tidemark.storage.maintenance.StoragePolicy;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.Transaction;
import io.tidemark.storage.postgres.catalog.CatalogStore;
import io.tidemark.storage.postgres.catalog.ScheduleStore;
import io.tidemark.storage.postgres.catalog.SiteLock;
import io.tidemark.storage.postgres.data.IdStore;
import io.tidemark.storage.postgres.read.PostgresReadStore;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import io.tidemark.storage.segment.SegmentMetadata;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jboss.logging.Logger;

/**
 * Lists and performs a site's maintenance tasks. Several workers may work on one site at once: the one that commits
 * second finds that its inputs have changed, and discards its work.
 */
public final class MaintenanceRunner {
    private static final Logger LOG = Logger.getLogger(MaintenanceRunner.class);

    private static final long CACHE_BYTES = 64 << 20;
    /**
     * More than a turn has time for. Without a limit, every turn would list all remaining tasks, which takes quadratic
     * time in all.
     */
    private static final int MAX_TASKS_PER_TURN = 1_000;

    private final Database database;
    private final SiteDirectory sites;
    private final Clock clock;
    private final MemoryBudget budget;
    private final ManifestCache manifests;
    private final EngineCaches caches;
    /** One thread, because maintenance must leave the processors to ingestion and queries. */
    private final ScanThreadPool scanThreads = new ScanThreadPool(1);

    private final RetryBackoff backoff = new RetryBackoff();

    private final Compactor compactor;
    private final SegmentRewriter rewriter;
    private final RollupPublisher rollupPublisher;
    private final RetentionEnforcer retention;
    private final RunMerger runMerger;

    public MaintenanceRunner(Database database, SiteDirectory sites, Clock clock, MemoryBudget budget) {
        this.budget = budget;
        this.manifests = new ManifestCache(budget);
        this.caches = new EngineCaches(budget, CACHE_BYTES);
        this.database = database;
        this.sites = sites;
        this.clock = clock;
        this.compactor = new Compactor(database, clock);
        this.rewriter = new SegmentRewriter(database, clock);
        this.rollupPublisher = new RollupPublisher(database, clock);
        this.runMerger = new RunMerger(database, clock);
        this.retention = new RetentionEnforcer(database, clock);
    }

    public List<MaintenanceTask> dueTasks(Site site) {
        return withSnapshot(
                site,
                snapshot -> plan(site, snapshot.manifest()).due(task -> backoff.dueAt(site, task), MAX_TASKS_PER_TURN));
    }

    /**
     * Performs a task. If it fails, it is postponed so that the site's other tasks can go on, and the failure is
     * thrown.
     */
    public void perform(Site site, MaintenanceTask task) {
        long startMillis = clock.millis();
        try {
            performWithinMemory(site, task);
        } catch (RuntimeException failure) {
            backoff.recordFailure(site, task, startMillis, clock.millis());
            throw failure;
        }
    }

    /**
     * A day's fresh rows are read whole, so they may be why memory runs out. If it does, this turns them into segments
     * and tries once more.
     */
    private void performWithinMemory(Site site, MaintenanceTask task) {
        try {
            compactAndPerform(site, task);
        } catch (ApiException error) {
            if (error.code() != ApiException.Code.QUERY_TOO_LARGE
                    || task.kind() == MaintenanceTask.Kind.ROLL_UP_MONTH) {
                throw error;
            }
            runUnlessSuperseded(site, snapshot -> compactor.compactFreshRowsInPages(snapshot, dayOf(task, snapshot)));
            compactAndPerform(site, task);
        }
    }

    /**
     * An ended day is compacted before it is rolled up, and any day's segments are encoded. Each step has a snapshot of its own, so the rollup reads the
     * compacted run.
     */
    private void compactAndPerform(Site site, MaintenanceTask task) {
        // The policy comes first. If the rollout completed after the segments were passed over, the rollups would
        // otherwise be up to date, and nothing would bring the worker back to encode the day.
        StoragePolicy policy = new StoragePolicy(
                site.settings(), clock.millis(), database.rollout().isComplete());
        if (task.kind() == MaintenanceTask.Kind.ROLL_UP_DAY) {
            runUnlessSuperseded(site, snapshot -> {
                StoredDay day = dayOf(task, snapshot);
                List<SegmentMetadata> inputs = day.sealed() ? List.of() : CompactionPolicy.forEndedDay(day);
                compactor.compact(snapshot, day, inputs);
            });
        }
        if (task.kind() == MaintenanceTask.Kind.ROLL_UP_DAY || task.kind() == MaintenanceTask.Kind.ROLL_UP_HOURS) {
            runUnlessSuperseded(site, snapshot -> rewriter.encode(snapshot, dayOf(task, snapshot)));
        }
        runUnlessSuperseded(site, snapshot -> perform(snapshot, task, policy));
    }

    private void perform(TypedSnapshot<PostgresSnapshot> snapshot, MaintenanceTask task, StoragePolicy policy) {
        Site site = snapshot.site();
        if (task.kind() == MaintenanceTask.Kind.ROLL_UP_MONTH) {
            StoredMonth month = requireNonNull(snapshot.manifest().months().get(task.date()));
            rollupPublisher.rollUp(snapshot, month, policy.schemaOf(month));
            return;
        }
        StoredDay day = dayOf(task, snapshot);
        if (task.kind() == MaintenanceTask.Kind.ROLL_UP_DAY) {
            // A late segment may have arrived since the others were encoded. Once these rollups include it, nothing
            // would bring the worker back for it.
            rewriter.encode(snapshot, day);
        }
        switch (task.kind()) {
            case COMPACT -> compactOpenDay(snapshot, day, task);
            case EXPIRE_MINUTES -> retention.expire(site, day, Grain.MINUTE);
            case EXPIRE_HOURS -> retention.expire(site, day, Grain.HOUR);
            case EXPIRE_RAW -> {
                // An event may have arrived since the task was listed, which postpones the expiry.
                SupersededException.unless(policy.rawExpiry(day) <= clock.millis());
                retention.expireRaw(site, day);
            }
            default ->
                rollupPublisher.rollUp(
                        snapshot, day, policy.grainsOf(day), policy.schemaOf(day), policy.grainsToPrune(day));
        }
    }

    /**
     * Runs that are too large to compact are not a failure: queries merge them, and the day is rolled up all the same.
     */
    private void compactOpenDay(TypedSnapshot<PostgresSnapshot> snapshot, StoredDay day, MaintenanceTask task) {
        long startMillis = clock.millis();
        List<SegmentMetadata> inputs = CompactionPolicy.forOpenDay(day);
        if (inputs.isEmpty() || compactor.compact(snapshot, day, inputs)) {
            return;
        }
        if (day.freshEvents() > 0) {
            compactor.compactFreshRowsInPages(snapshot, day);
        } else if (startMillis < day.span().to()) {
            backoff.recordFailure(snapshot.site(), task, startMillis, clock.millis());
        } else {
            // Postponing this task does not hold up late events: they cause a rollup, which compacts them first.
            LOG.warnf(
                    "The events of site %s on %s are too large to compact in this heap, so queries of them are slower.",
                    snapshot.site().name(), day.date());
            backoff.postpone(snapshot.site(), task, startMillis + SiteCalendar.DAY_MILLIS);
        }
    }

    private static StoredDay dayOf(MaintenanceTask task, SiteSnapshot snapshot) {
        return snapshot.manifest().day(task.date()).orElseThrow();
    }

    public void mergeIds(Site site) {
        try {
            runMerger.mergeOneDay(site);
        } catch (SupersededException ignored) {
            // Another worker has merged them.
        }
    }

    /**
     * Advances the site's watermarks, expires old event ids, and records when the site is next due. It does so under
     * the site's lock, so that no concurrent change is missed.
     */
    public void endTurn(Site known) {
        database.useTransaction(transaction ->
                SiteLock.acquire(transaction, known).ifPresent(lock -> endTurn(transaction, lock, known)));
    }

    private void endTurn(Transaction transaction, SiteLock lock, Site known) {
        Site site = await(sites.byId(known.id())).orElse(known);
        Manifest manifest = manifests.refresh(site, new CatalogStore(transaction, site)::read);
        MaintenancePlan plan = plan(site, manifest);
        OptionalLong nextTask = plan.nextDueAt(task -> backoff.dueAt(site, task));
        OptionalLong nextIdExpiry = lock.hasIds()
                ? SeenIds.expire(new IdStore(transaction, site.id()), clock.millis())
                : OptionalLong.empty();
        ScheduleStore.endTurn(
                lock,
                plan.watermarks(),
                LongStream.concat(nextTask.stream(), nextIdExpiry.stream()).min());
    }

    private MaintenancePlan plan(Site site, Manifest manifest) {
        return new MaintenancePlan(
                manifest, site.settings(), clock.millis(), database.rollout().isComplete());
    }

    private void runUnlessSuperseded(Site site, Consumer<TypedSnapshot<PostgresSnapshot>> work) {
        try {
            withSnapshot(site, snapshot -> {
                work.accept(snapshot);
                return snapshot;
            });
        } catch (SupersededException ignored) {
            // The next plan will list whatever is left to do.
        }
    }

    /** A task may take up to half of the memory budget. The other half stays for caches and queries. */
    private <T> T withSnapshot(Site site, Function<TypedSnapshot<PostgresSnapshot>, T> work) {
        var limits =
                new QueryBudget.Limits(budget, MemoryPriority.MAINTENANCE, budget.capacity() / 2, Duration.ofDays(1));
        try (QueryBudget queryBudget = new QueryBudget(limits);
                var snapshot = new Engine<>(new PostgresReadStore(database), manifests, caches, scanThreads)
                        .open(site, queryBudget)) {
            return work.apply(snapshot);
        }
    }
}
