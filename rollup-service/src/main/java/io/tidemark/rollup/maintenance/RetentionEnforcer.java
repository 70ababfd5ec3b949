package io.tidemark.rollup.maintenance;

import io.tidemark.model.site.Site;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.catalog.SiteChange;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Deletes data that is past a site's retention, one day at a time. */
final class RetentionEnforcer {
    private final Database database;
    private final Clock clock;

    RetentionEnforcer(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /**
     * Deletes a day's raw events and seals it.
     *
     * @throws SupersededException if the day has changed, has events that its rollups lack, or has pruned rollups
     */
    void expireRaw(Site site, StoredDay day) {
        updateDay(site, day, (change, current) -> {
            SupersededException.unless(current.isRolledUp() && current.version() == day.version() && !current.sealed());
            SupersededException.unless(
                    current.rollup().pruned().values().stream().allMatch(Set::isEmpty));
            return change.tables()
                    .segments()
                    .deleteFrom(current, day.segments())
                    .seal();
        });
    }

    /** Deletes a day's rollups of one grain. */
    void expire(Site site, StoredDay day, Grain grain) {
        updateDay(site, day, (change, current) -> {
            change.tables().rollups().delete(grain, day.span());
            return current.withRollup(current.rollup().without(grain));
        });
    }

    private void updateDay(Site site, StoredDay day, BiFunction<SiteChange, StoredDay, StoredDay> update) {
        database.useTransaction(transaction -> {
            SiteChange change = SiteChange.begin(transaction, site, clock);
            change.save(List.of(update.apply(change, change.day(day.date()))));
        });
    }
}
