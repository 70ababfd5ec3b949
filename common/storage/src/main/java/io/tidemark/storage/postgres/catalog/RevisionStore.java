package io.tidemark.storage.postgres.catalog;

import io.tidemark.storage.postgres.Database;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Tells in one statement which of many sites have changed, without opening a snapshot of each. */
public final class RevisionStore {
    private final Database database;

    public RevisionStore(Database database) {
        this.database = database;
    }

    /** The current revision of each site, by its id. A site that has been deleted is absent. Blocks. */
    public Map<Long, Long> revisionsOf(Collection<Long> siteIds) {
        String sql = "SELECT site_id, revision FROM rollup_marks WHERE site_id = ANY ($1)";
        Map<Long, Long> revisions = new HashMap<>();
        database.session()
                .run(sql, (Object) siteIds.toArray(Long[]::new))
                .forEach(row -> revisions.put(row.getLong("site_id"), row.getLong("revision")));
        return revisions;
    }
}
