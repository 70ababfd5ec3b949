package io.tidemark.rollup.ids;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.memory.Lease;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.site.Site;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.storage.postgres.catalog.SiteChange;
import io.tidemark.storage.postgres.data.IdStore;
import io.tidemark.storage.postgres.data.IdStore.IdRun;
import io.tidemark.testing.driver.TestEnvironment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A site has three runs, whose filters take 1.2 MB each. The cache keeps 3 MB free for the next filter. */
class BloomFiltersTest {
    private static final int HASHES_PER_RUN = 400_000;
    private static final IdRun LOWER_HALF = new IdRun(1, Long.MIN_VALUE, -1);
    private static final IdRun UPPER_HALF = new IdRun(2, 0, Long.MAX_VALUE);
    private static final IdRun UNMERGED = IdRun.ofAnyHash(3);
    private static final List<IdRun> RUNS = List.of(LOWER_HALF, UPPER_HALF, UNMERGED);

    @AutoClose
    private static final TestEnvironment ENV = new TestEnvironment();

    private static final Site SITE = WorkerDriver.create(ENV, "{}").site();

    private final MemoryBudget budget = new MemoryBudget(20_000_000);

    @BeforeAll
    static void storeRuns() {
        ENV.database()
                .useTransaction(transaction ->
                        RUNS.forEach(run -> SortedRun.write(run, hashesOf(run), new IdStore(transaction, SITE.id()))));
    }

    @Test
    void filtersOfMergedRunsAreFoldedFirstAndStillKnowTheirHashes() {
        Map<IdRun, BloomFilter> found = filtersOf(new BloomFilters(budget, 5_500_000));

        assertThat(folds(found)).containsExactly(1, 1, 0);
        assertThat(budget.caches().bytes()).isBetween(2_400_000L, 2_401_000L);
        found.forEach((run, filter) -> {
            SortedRun sorted = new SortedRun(run, new long[0]);
            assertThat(Arrays.stream(hashesOf(run)).allMatch(hash -> sorted.mayContain(filter, hash)))
                    .isTrue();
        });
    }

    @Test
    void theUnmergedRunGetsTheOnlyFilterThatFits() {
        assertThat(filtersOf(new BloomFilters(budget, 3_100_000))).containsOnlyKeys(UNMERGED);
    }

    @Test
    void filtersAreFoldedForOtherWorkAndThenUnfoldedOneByOne() {
        BloomFilters filters = new BloomFilters(budget, budget.capacity());
        assertThat(folds(filtersOf(filters))).containsExactly(0, 0, 0);

        try (Lease other = budget.leaseForStoring()) {
            other.reserve(15_000_000);
            assertThat(folds(filtersOf(filters))).containsExactly(1, 1, 1);
        }

        assertThat(folds(filtersOf(filters))).containsExactly(1, 1, 0);
        filtersOf(filters);
        assertThat(folds(filtersOf(filters))).containsExactly(0, 0, 0);
    }

    private static Map<IdRun, BloomFilter> filtersOf(BloomFilters filters) {
        return ENV.database()
                .inTransaction(transaction -> filters.of(RUNS, SiteChange.begin(transaction, SITE, ENV.clock())));
    }

    private static List<Integer> folds(Map<IdRun, BloomFilter> filters) {
        return RUNS.stream().map(filters::get).map(BloomFilter::folds).toList();
    }

    private static long[] hashesOf(IdRun run) {
        return new SplittableRandom(run.revision())
                .longs(HASHES_PER_RUN, run.lowest(), run.highest())
                .toArray();
    }
}
