package io.tidemark.query.sites;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.model.site.Goal;
import io.tidemark.model.site.Site;
import io.tidemark.model.site.SiteSettings;
import io.tidemark.query.cache.CacheCleaner;
import io.tidemark.query.status.BacklogMonitor;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.ScheduleStore;
import io.tidemark.storage.postgres.catalog.SiteStore;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.function.UnaryOperator;

/** Creates, changes and deletes sites. By the time a method returns, every replica acts on the change. */
@Singleton
class SiteAdmin {
    private final SiteStore store;
    private final ScheduleStore schedule;
    private final BacklogMonitor backlog;
    private final CacheCleaner caches;
    private final Clock clock;

    SiteAdmin(SiteStore store, Database database, BacklogMonitor backlog, CacheCleaner caches, Clock clock) {
        this.store = store;
        this.schedule = new ScheduleStore(database);
        this.backlog = backlog;
        this.caches = caches;
        this.clock = clock;
    }

    Site create(JsonNode json, String readKey) {
        if (!json.path("id").isTextual()) {
            throw ApiException.invalid("A site needs an 'id', as in {\"id\": \"example.com\"}.");
        }
        String name = json.get("id").textValue();
        Site blank = Site.create(name, SiteSettings.defaults(name), readKey);
        Site site = blank.withSettings(blank.settings().patched(settingsIn(json, blank)));
        store.create(checkGoalPatterns(blank, site));
        return site;
    }

    Site patch(Site site, JsonNode json) {
        JsonNode patch = settingsIn(json, site);
        if (!site.settings().patched(patch).timezone().equals(site.settings().timezone())) {
            // The time zone cannot change once a site has events. Wait for those that are still in Kafka, so that they
            // count too.
            backlog.awaitStored();
        }
        Site changed =
                update(site, current -> current.withSettings(current.settings().patched(patch)));
        // New settings may need other rollups or a different retention, so a worker should look at the site.
        schedule.wake(site.id(), clock.millis());
        return changed;
    }

    Site update(Site site, UnaryOperator<Site> change) {
        Site changed = store.update(site, current -> checkGoalPatterns(current, change.apply(current)));
        awaitSiteCacheExpiry();
        return changed;
    }

    void delete(Site site) {
        store.delete(site);
        awaitSiteCacheExpiry();
        caches.afterDeletion(site);
        store.purgeDeleted();
    }

    private static Site checkGoalPatterns(Site before, Site after) {
        PatternCompiler.checkSaved(
                before.settings().goals().stream().map(Goal::filter),
                after.settings().goals().stream().map(Goal::filter));
        return after;
    }

    /**
     * The settings in a request body. The id, role and write key are accepted if they are unchanged, so that a client
     * can read a site, edit it and send all of it back.
     */
    private static JsonNode settingsIn(JsonNode json, Site site) {
        if (!json.path("id").asText(site.name()).equals(site.name())) {
            throw ApiException.invalid(
                    "A site's 'id' cannot change. Export its events, and import them into a new site.");
        }
        if (json.has("read_key")
                || !json.path("write_key").asText(site.writeKey()).equals(site.writeKey())) {
            throw ApiException.invalid("Keys cannot be chosen. POST to …/keys/write or …/keys/read for a new one.");
        }
        return json instanceof ObjectNode object ? object.deepCopy().without(List.of("id", "role", "write_key")) : json;
    }

    /**
     * Each replica caches sites for a short time, and nothing notifies it of a change. This waits until those copies
     * have expired.
     */
    private static void awaitSiteCacheExpiry() {
        try {
            Thread.sleep(SiteDirectory.MAX_STALENESS.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
