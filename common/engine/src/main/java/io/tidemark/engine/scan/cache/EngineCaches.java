package io.tidemark.engine.scan.cache;

import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.disk.SiteFiles;
import io.tidemark.memory.BudgetedCache;
import io.tidemark.memory.CacheKind;
import io.tidemark.memory.MemoryBudget;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the engine keeps between queries: site dictionaries, decoded data and partial results on the heap,
 * and optionally a disk cache.
 *
 * <p>A key always names something immutable, such as a segment, so no entry is ever invalidated. Entries on the heap hold ids
 * of a site dictionary, and are dropped together with it.
 */
public final class EngineCaches {
    private final SiteDictionaries dictionaries;
    private final BudgetedCache<SiteCache.Key, DecodedColumns> data;
    private final BudgetedCache<SiteCache.Key, DecodedColumns> results;

    private final @Nullable DiskCache disk;

    /** Caches on the heap alone. */
    public EngineCaches(MemoryBudget budget, long maxBytes) {
        this(budget, maxBytes, null);
    }

    /**
     * @param maxBytes the limit of the decoded data, even if the budget has more to spare. Dictionaries may take half as
     *     much, and results an eighth.
     */
    public EngineCaches(MemoryBudget budget, long maxBytes, @Nullable DiskCache disk) {
        this.disk = disk;
        this.data = new BudgetedCache<>(budget, CacheKind.DECODED_DATA, maxBytes, DecodedColumns::memoryBytes);
        this.results = new BudgetedCache<>(budget, CacheKind.RESULTS, maxBytes / 8, DecodedColumns::memoryBytes);
        this.dictionaries = new SiteDictionaries(budget, maxBytes / 2, this::dropEntriesOf);
    }

    public SiteDictionaries dictionaries() {
        return dictionaries;
    }

    public Optional<DiskCache> disk() {
        return Optional.ofNullable(disk);
    }

    /** The disk cache for a snapshot of a site at this revision. */
    public SiteFiles files(long siteId, long revision) {
        return disk == null ? SiteFiles.NONE : disk.of(siteId, revision);
    }

    /** Drops everything that the heap holds for a site, as an erasure requires. Running queries keep theirs until they end. */
    public void forgetSite(long siteId) {
        dictionaries.retire(siteId);
    }

    /** The decoded tables and rollups whose ids are those of this dictionary. */
    public SiteCache data(SiteDictionary dictionary) {
        return new SiteCache(data, dictionary);
    }

    /** The results of scans whose ids are those of this dictionary. */
    public SiteCache results(SiteDictionary dictionary) {
        return new SiteCache(results, dictionary);
    }

    private void dropEntriesOf(SiteDictionary dictionary) {
        for (BudgetedCache<SiteCache.Key, DecodedColumns> cache : List.of(data, results)) {
            cache.removeIf(key -> key.dictionary().equals(dictionary));
        }
    }
}
