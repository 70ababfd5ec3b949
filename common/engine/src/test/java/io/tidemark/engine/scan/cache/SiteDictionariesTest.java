package io.tidemark.engine.scan.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.memory.MemoryBudget;
import org.junit.jupiter.api.Test;

class SiteDictionariesTest {
    private static final long SITE = 1;
    private static final long BUDGET_BYTES = 1 << 20;

    private final EngineCaches caches = new EngineCaches(new MemoryBudget(BUDGET_BYTES), BUDGET_BYTES);

    @Test
    void queriesOfOneSiteShareADictionaryAndOtherSitesDoNot() {
        SiteDictionary first = useDictionary(SITE, false);

        assertThat(useDictionary(SITE, false)).isSameAs(first);
        assertThat(useDictionary(SITE + 1, false)).isNotSameAs(first);
    }

    @Test
    void forgottenSiteKeepsItsCachedDataUntilItsLastQueryEnds() {
        SiteDictionaries.Pin running = caches.dictionaries().pin(SITE, () -> {});
        SiteCache data = caches.data(running.dictionary());
        data.findOrAdd("table");

        caches.forgetSite(SITE);

        assertThat(useDictionary(SITE, false)).isNotSameAs(running.dictionary());
        assertThat(data.find("table")).isNotNull();
        running.close(false);
        assertThat(data.find("table")).isNull();
    }

    @Test
    void queryThatRanShortOfMemoryDiscardsOnlyALargeDictionary() {
        SiteDictionary dictionary = useDictionary(SITE, true);
        assertThat(useDictionary(SITE, false)).isSameAs(dictionary);

        dictionary.of("page").add("x".repeat((int) BUDGET_BYTES / 4));
        useDictionary(SITE, true);

        assertThat(useDictionary(SITE, false)).isNotSameAs(dictionary);
    }

    private SiteDictionary useDictionary(long siteId, boolean wasShortOfMemory) {
        SiteDictionaries.Pin pin = caches.dictionaries().pin(siteId, () -> {});
        pin.close(wasShortOfMemory);
        return pin.dictionary();
    }
}
