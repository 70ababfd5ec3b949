package io.tidemark.engine.execution;

import io.tidemark.engine.cache.LargeFields;
import io.tidemark.engine.scan.cache.SiteDictionary;
import io.tidemark.memory.MemoryAccount;
import io.tidemark.model.crypto.Keys;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.model.site.Site;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.read.StoreSnapshot;
import java.util.function.Function;

/**
 * One request's view of a site: the data as it was at one moment, together with the budget that work on it is charged
 * to. All answers from one snapshot agree with each other, however the site changes meanwhile.
 */
public sealed class SiteSnapshot implements AutoCloseable permits TypedSnapshot {
    private final Engine<?> engine;
    private final Site site;
    private final StoreSnapshot stored;
    private final QueryBudget budget;
    private final SnapshotMemory memory;
    private final PatternCompiler patterns;

    SiteSnapshot(Engine<?> engine, Site site, StoreSnapshot stored, QueryBudget budget) {
        this(engine, site, stored, budget, site.id(), new PatternCompiler(budget::check, budget::reserve));
    }

    private SiteSnapshot(
            Engine<?> engine,
            Site site,
            StoreSnapshot stored,
            QueryBudget budget,
            long dictionaryId,
            PatternCompiler patterns) {
        this.engine = engine;
        this.site = site;
        this.stored = stored;
        this.budget = budget;
        this.memory = new SnapshotMemory(engine.caches().dictionaries(), dictionaryId, budget);
        this.patterns = patterns;
    }

    public Site site() {
        return site;
    }

    public Manifest manifest() {
        return stored.manifest();
    }

    /** The segments and rollups that the manifest lists. It is closed with this snapshot. */
    public StoreSnapshot stored() {
        return stored;
    }

    /** Runs aggregations on this snapshot. */
    public AggregationExecutor executor() {
        return new AggregationExecutor(engine, this);
    }

    /** The request's budget. What is reserved from it directly stays reserved after this snapshot is closed. */
    public QueryBudget budget() {
        return budget;
    }

    /** The part of the budget that is released when this snapshot is closed. */
    public MemoryAccount memory() {
        return memory.account();
    }

    /** How much is reserved from {@link #memory} at the moment. */
    public long reservedBytes() {
        return memory.account().bytes();
    }

    /** Gives the texts for the ids in this snapshot's aggregation results. */
    public SiteDictionary dictionary() {
        return memory.dictionary();
    }

    /** Compiles each regex and glob of the request once, and charges it to the budget. */
    public PatternCompiler patterns() {
        return patterns;
    }

    /**
     * Runs work on the same data, but with a new budget that has the same limits. If the work runs out of memory, this
     * snapshot stays usable, so the caller can try again with less. The site dictionary is dropped afterwards, so that
     * the values of one attempt do not count against the next.
     *
     * @param work must neither close nor keep the snapshot that it is given
     */
    public <T> T withOwnBudget(Function<SiteSnapshot, T> work) {
        try (QueryBudget ownBudget = new QueryBudget(budget.limits())) {
            SiteSnapshot attempt = new SiteSnapshot(engine, site, stored, ownBudget);
            try {
                return work.apply(attempt);
            } finally {
                attempt.memory.close();
                engine.caches().forgetSite(site.id());
            }
        }
    }

    /**
     * Runs work on the same data and within the same budget, but with an empty dictionary that no other request sees.
     * The dictionary, and all else that the work reserved from its snapshot, is freed afterwards.
     *
     * @param work must neither close nor keep the snapshot that it is given
     */
    public <T> T withOwnDictionary(Function<SiteSnapshot, T> work) {
        long dictionaryId = Keys.newId();
        SiteSnapshot isolated = new SiteSnapshot(engine, site, stored, budget, dictionaryId, patterns);
        try {
            return work.apply(isolated);
        } finally {
            engine.caches().forgetSite(dictionaryId);
            isolated.memory.close();
        }
    }

    /** Which fields of which sites have too many values to be grouped by in one pass. */
    public LargeFields largeFields() {
        return engine.largeFields();
    }

    @Override
    public void close() {
        stored.close();
        memory.close();
    }
}
