package io.tidemark.engine.execution;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tidemark.engine.cache.PartialResult;
import io.tidemark.engine.cache.ResultCache;
import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.engine.plan.Fragment;
import io.tidemark.engine.plan.Plan;
import io.tidemark.engine.plan.Scan;
import io.tidemark.engine.scan.cache.SiteCache;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.engine.scan.selection.FilterEvaluator;
import io.tidemark.engine.scan.selection.ScanBuffers;
import io.tidemark.engine.scan.selection.SelectionCache;
import io.tidemark.engine.scan.table.TableReader;
import io.tidemark.engine.scan.table.TableSpec;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.memory.MemoryScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the plans of one request together. It reads their rollups, takes what scan results it can from the cache,
 * and runs the other scans, each only once however many plans have it. The work is cut into tasks, which the request's
 * own thread and any free scan threads take in turn.
 */
final class PlanExecution {
    /** The least {@linkplain Split#cost cost} of a scan task. Below it, sharing the work costs more than it saves. */
    private static final long MIN_TASK_COST = 30_000;

    /** Several tasks for each thread even out the load, since costs are only estimates. */
    private static final int TASKS_PER_THREAD = 8;

    /** How often a request that waits for another's scan checks its own budget. */
    private static final int BUDGET_CHECK_MILLIS = 50;

    /** The heap that a plan takes for each rollup read and each fragment. A request can have millions of them. */
    private static final long BYTES_PER_ROLLUP_READ = 150;

    private static final long BYTES_PER_FRAGMENT = 600;

    private final SiteSnapshot snapshot;
    private final QueryBudget budget;
    private final ScanThreadPool threads;
    private final ResultCache resultCache;
    private final boolean usesCache;
    private final SiteDictionary dictionary;
    private final SiteCache dataCache;
    private final SiteFiles files;
    private final RollupFiles rollupFiles;
    private final FilterEvaluator filters;

    /** Working memory, which is released once the results are complete. */
    private final MemoryScope memory;

    private final List<Consumer<TaskContext>> tasks = new ArrayList<>();

    /** The scans that are still outstanding, with the results that each must be merged into. */
    private final Map<Scan, List<AggregationResult>> resultsByPendingScan = new LinkedHashMap<>();

    PlanExecution(Engine<?> engine, SiteSnapshot snapshot, boolean usesCache) {
        this.snapshot = snapshot;
        this.budget = snapshot.budget();
        this.threads = engine.scanThreads();
        this.resultCache = engine.results();
        this.usesCache = usesCache;
        this.memory = new MemoryScope(snapshot.memory());
        this.dictionary = snapshot.dictionary();
        this.dataCache = engine.caches().data(dictionary);
        this.files =
                engine.caches().files(snapshot.site().id(), snapshot.manifest().revision());
        this.rollupFiles = new RollupFiles(files, snapshot.manifest().calendar(), memory);
        this.filters = new FilterEvaluator(dictionary, snapshot.patterns(), budget::check, memory::reserve);
    }

    /** Adds a plan. Its result is complete once {@link #run} has returned. */
    AggregationResult add(Plan plan) {
        AggregationResult result = new AggregationResult(plan.aggregation(), snapshot.memory());
        long fragments =
                plan.scans().stream().mapToLong(scan -> scan.fragments().size()).sum();
        memory.reserve(BYTES_PER_ROLLUP_READ * plan.rollupReads().size() + BYTES_PER_FRAGMENT * fragments);
        if (!plan.rollupReads().isEmpty()) {
            RollupReader reader = new RollupReader(snapshot, dataCache, rollupFiles, filters);
            tasks.add(context -> reader.mergeInto(result, plan.rollupReads(), context.buffers, context.scratch));
        }
        for (Scan scan : plan.scans()) {
            resultsByPendingScan
                    .computeIfAbsent(scan, absent -> new ArrayList<>())
                    .add(result);
        }
        return result;
    }

    void run() {
        if (usesCache) {
            do {
                runRoundWithCache();
            } while (!resultsByPendingScan.isEmpty());
        } else {
            addScanTasks(Map.of());
            runTasks();
        }
        rollupFiles.flush();
        memory.close();
    }

    /**
     * Merges the cached results, runs the scans that this request can claim, and then waits for those that other requests
     * are running. The next round finds their results in the cache, or claims them if they failed or were evicted.
     *
     * <p>All of this request's claims are released before it waits, so two requests never wait for each other.
     */
    private void runRoundWithCache() {
        Map<Scan, ResultCache.Claim> claims = new HashMap<>();
        try (MemoryScope cachedResultsMemory = new MemoryScope(memory)) {
            addCachedResultTasks(cachedResultsMemory);
            resultCache.claimAll(dictionary, resultsByPendingScan.keySet(), claims);
            addScanTasks(claims);
            runTasks();
        } finally {
            claims.forEach((scan, claim) -> {
                if (claim.isOwner()) {
                    resultCache.release(dictionary, scan, claim);
                }
            });
        }
        resultsByPendingScan
                .keySet()
                .removeIf(scan -> requireNonNull(claims.get(scan)).isOwner());
        resultsByPendingScan.keySet().forEach(scan -> awaitRelease(requireNonNull(claims.get(scan))));
    }

    /** Cached results are charged to {@code account} while they are in use, since the cache may evict them meanwhile. */
    private void addCachedResultTasks(MemoryAccount account) {
        Map<AggregationResult, Map<Scan, List<PartialResult>>> hitsByResult = new LinkedHashMap<>();
        resultsByPendingScan.entrySet().removeIf(pending -> {
            List<PartialResult> cached = resultCache.find(dictionary, pending.getKey());
            if (cached == null) {
                return false;
            }
            account.reserve(PartialResult.memoryBytes(cached));
            for (AggregationResult result : pending.getValue()) {
                hitsByResult
                        .computeIfAbsent(result, absent -> new LinkedHashMap<>())
                        .put(pending.getKey(), cached);
            }
            return true;
        });
        hitsByResult.forEach((result, hits) -> tasks.add(context -> {
            hits.forEach((scan, partials) -> {
                budget.check();
                partials.forEach(partial -> result.mergeScan(scan, partial, context.scratch));
            });
            result.addStats(QueryStats.ofCacheHits(hits.size()));
        }));
    }

    /** Adds tasks for the pending scans, except those that another request has claimed. */
    private void addScanTasks(Map<Scan, ResultCache.Claim> claims) {
        Map<List<Fragment>, ScanJob> jobsByFragments = new LinkedHashMap<>();
        resultsByPendingScan.forEach((scan, results) -> {
            ResultCache.Claim claim = claims.get(scan);
            if (claim == null) {
                jobsByFragments.computeIfAbsent(scan.fragments(), ScanJob::new).add(scan, results, null);
            } else if (claim.isOwner()) {
                jobsByFragments.computeIfAbsent(scan.fragments(), ScanJob::new).add(scan, results, complete -> {
                    resultCache.put(dictionary, scan, complete);
                    resultCache.release(dictionary, scan, claim);
                });
            }
        });
        List<Split> splits = new ArrayList<>();
        jobsByFragments.values().forEach(job -> splits.addAll(job.splits()));
        addSplitTasks(splits);
    }

    /** A task takes consecutive splits, so that its thread can fetch a column for all their segments at once. */
    private void addSplitTasks(List<Split> splits) {
        long totalCost = splits.stream().mapToLong(Split::cost).sum();
        long costPerTask = Math.max(MIN_TASK_COST, totalCost / ((long) threads.parallelism() * TASKS_PER_THREAD));
        for (int from = 0, to; from < splits.size(); from = to) {
            to = from;
            for (long cost = 0; cost < costPerTask && to < splits.size(); to++) {
                cost += splits.get(to).cost();
            }
            List<Split> consecutive = splits.subList(from, to);
            tasks.add(context -> context.scan(consecutive));
        }
    }

    private void awaitRelease(ResultCache.Claim claim) {
        while (!claim.released().isDone()) {
            budget.check();
            // Wait on a copy of the future. A timeout on the original would complete it for every waiting request.
            claim.released()
                    .copy()
                    .completeOnTimeout(null, BUDGET_CHECK_MILLIS, MILLISECONDS)
                    .join();
        }
    }

    private void runTasks() {
        AtomicInteger nextTask = new AtomicInteger();
        threads.runInParallel(tasks.size(), budget, () -> {
            TaskContext context = new TaskContext();
            for (int task = nextTask.getAndIncrement(); task < tasks.size(); task = nextTask.getAndIncrement()) {
                budget.check();
                tasks.get(task).accept(context);
            }
            context.finish();
        });
        tasks.clear();
    }

    /** What one thread keeps from task to task: its buffers, and its aggregation for as long as the job stays the same. */
    private final class TaskContext {
        /** For the selections of the table or rollup at hand. */
        private final ScanBuffers buffers = new ScanBuffers(memory);

        /** For the aggregators, which reuse these while the selections are still needed. */
        private final ScanBuffers scratch = new ScanBuffers(memory);

        private @Nullable PartialAggregation aggregation;

        void scan(List<Split> splits) {
            List<TableSpec> tables = splits.stream().map(Split::table).toList();
            try (TableReader reader =
                    new TableReader(snapshot.stored(), dictionary, dataCache, files, tables, snapshot.memory())) {
                for (Split split : splits) {
                    budget.check();
                    PartialAggregation current = aggregationFor(split.job());
                    buffers.releaseAll();
                    reader.next(table ->
                            current.add(new SelectionCache(table, split.range(), filters, buffers), split.range()));
                }
            }
        }

        void finish() {
            finishAggregation();
            buffers.close();
            scratch.close();
        }

        private PartialAggregation aggregationFor(ScanJob job) {
            if (aggregation == null || !aggregation.job().equals(job)) {
                finishAggregation();
                aggregation = new PartialAggregation(job, memory, scratch);
            }
            return aggregation;
        }

        private void finishAggregation() {
            if (aggregation != null) {
                aggregation.finish();
                aggregation = null;
            }
        }
    }
}
