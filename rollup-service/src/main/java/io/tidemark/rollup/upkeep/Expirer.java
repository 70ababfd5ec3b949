package io.tidemark.rollup.upkeep;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tidemark.common.catalog.Day;
import io.tidemark.common.catalog.Grain;
import io.tidemark.common.catalog.Rollup;
import io.tidemark.common.site.Site;
import io.tidemark.common.store.Database;
import io.tidemark.common.store.SiteLock;
import io.tidemark.common.store.Superseded;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;

/** Deletes what a site's retention no longer keeps, a day at a time. */
final class Expirer {
    private final Database database;
    private final Clock clock;

    Expirer(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    /** Seals a day, unless it has events that its rollups have not taken in. */
    void expireRaw(Site site, Day day) {
        change(site, day, (lock, current) -> {
            Superseded.unless(current.isRolledUp() && current.version() == day.version() && !current.sealed());
            return Superseded.delete(lock, current, day.segments()).seal();
        });
    }

    void expire(Site site, Day day, Grain grain) {
        change(site, day, (lock, current) -> {
            Rollup rollup = current.rollup();
            lock.rollups().delete(grain, day.span());
            var others = rollup.grains().stream().filter(each -> each != grain).collect(toUnmodifiableSet());
            return current.withRollup(new Rollup(rollup.stamp(), others, rollup.layout(), rollup.leftOut()));
        });
    }

    private void change(Site site, Day day, BiFunction<SiteLock, Day, Day> change) {
        database.inTransaction(transaction -> {
            SiteLock lock = Superseded.lock(transaction, site, clock);
            lock.save(List.of(change.apply(lock, lock.day(day.date()))));
            return lock;
        });
    }
}
