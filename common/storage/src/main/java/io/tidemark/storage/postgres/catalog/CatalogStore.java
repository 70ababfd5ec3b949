package io.tidemark.storage.postgres.catalog;

import static io.tidemark.storage.postgres.SqlSession.await;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tidemark.model.site.Site;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.HashKeys;
import io.tidemark.storage.catalog.Manifest;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.catalog.RollupState;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.column.FormatException;
import io.tidemark.storage.postgres.SqlSession;
import io.tidemark.storage.postgres.SqlTypes;
import io.tidemark.storage.postgres.Transaction;
import io.tidemark.storage.segment.Run;
import io.tidemark.storage.segment.SegmentLocation;
import io.tidemark.storage.segment.SegmentMetadata;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import it.unimi.dsi.fastutil.longs.LongImmutableList;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Reads a site's {@link Manifest} from the tables {@code days}, {@code months} and {@code segments}, and saves days and
 * months for a {@link SiteChange}.
 */
public final class CatalogStore {
    private static final String DAY_COLUMNS = "day, revision, hour_versions, events, fresh_events, stale_since, stamp,"
            + " grains, dimensions, measures, sealed, left_out, hash_keys, pruned";

    private final Transaction transaction;
    private final Site site;

    public CatalogStore(Transaction transaction, Site site) {
        this.transaction = transaction;
        this.site = site;
    }

    /**
     * Brings a manifest up to the revision that the transaction sees, and pins the transaction to that revision. It
     * takes one statement if nothing has changed since {@code known}, and otherwise reads only the days and months that
     * have. Blocks.
     */
    public Manifest read(Manifest known) {
        String sql = "SELECT revision, timezone, " + SiteStore.EPOCH + " AS epoch FROM rollup_marks WHERE site_id = $1";
        Row state = await(transaction.select(row -> row, sql, site.id())).stream()
                .findFirst()
                .orElseThrow(() -> Site.notFound(site.name()));
        long revision = state.getLong("revision");
        // After a restart or a restore, the known manifest may describe data that no longer exists.
        boolean canUpdateKnown =
                state.getString("epoch").equals(known.epoch()) && known.revision() > 0 && known.revision() <= revision;
        Manifest base = canUpdateKnown
                ? known
                : Manifest.empty(state.getString("epoch"), new SiteCalendar(ZoneId.of(state.getString("timezone"))));
        transaction.pinRevision(site.id(), revision);
        return base.revision() == revision ? base : update(base, revision);
    }

    private Manifest update(Manifest base, long revision) {
        // "revision > 0" is always true. The indexes on revision are partial, and PostgreSQL uses them only for a
        // statement that repeats their condition.
        String whereChanged = " WHERE site_id = $1 AND revision > $2 AND revision > 0";
        var days = transaction.select(
                row -> row, "SELECT " + DAY_COLUMNS + " FROM days" + whereChanged, site.id(), base.revision());
        var segments = transaction.select(
                CatalogStore::segment,
                "SELECT * FROM segments WHERE site_id = $1 AND day = ANY (ARRAY(SELECT day FROM days" + whereChanged
                        + "))" + " ORDER BY run, id",
                site.id(),
                base.revision());
        Map<LocalDate, RollupState> months = new HashMap<>();
        transaction
                .read(
                        "SELECT month, stamp, dimensions, measures, left_out FROM months" + whereChanged,
                        site.id(),
                        base.revision())
                .forEach(row -> months.put(row.getLocalDate("month"), rollup(row, Set.of(Grain.MONTH), Map.of())));
        Map<LocalDate, List<SegmentMetadata>> segmentsByDay =
                await(segments).stream().collect(groupingBy(SegmentMetadata::day));
        return base.updated(
                revision,
                await(days).stream()
                        .map(row -> withSegments(day(row, base.calendar()), row.getLong("revision"), segmentsByDay))
                        .toList(),
                months);
    }

    /** Adds the day's segments, and one entry for its fresh rows if it has any. */
    private static StoredDay withSegments(
            StoredDay day, long revision, Map<LocalDate, List<SegmentMetadata>> segmentsByDay) {
        List<SegmentMetadata> segments = new ArrayList<>(segmentsByDay.getOrDefault(day.date(), List.of()));
        if (day.freshEvents() > 0) {
            segments.add(SegmentMetadata.fresh(day.date(), revision, day.freshEvents(), day.span()));
        }
        return day.withSegments(List.copyOf(segments));
    }

    /** Reads some days without their segments. Days that are not stored are absent from the result. */
    CompletableFuture<List<StoredDay>> days(Collection<LocalDate> dates, SiteCalendar calendar) {
        return transaction.select(
                row -> day(row, calendar),
                "SELECT " + DAY_COLUMNS + " FROM days WHERE site_id = $1 AND day = ANY ($2)",
                site.id(),
                dates.toArray(LocalDate[]::new));
    }

    void saveDays(Collection<StoredDay> days, long revision) {
        transaction.writeEach(
                "INSERT INTO days (site_id, " + DAY_COLUMNS + """
                ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
                ON CONFLICT (site_id, day) DO UPDATE SET
                    revision = $3, hour_versions = $4, events = $5, fresh_events = $6, stale_since = $7, stamp = $8,
                    grains = $9, dimensions = $10, measures = $11, sealed = $12, left_out = $13,
                    hash_keys = $14, pruned = $15""",
                days.stream().map(day -> row(day, revision)).toList());
    }

    /** As {@link SiteChange#saveMonth}. */
    boolean saveMonth(LocalDate month, RollupState rollup, long revision) {
        String sql = """
                INSERT INTO months VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (site_id, month) DO UPDATE
                SET revision = $3, stamp = $4, dimensions = $5, measures = $6, left_out = $7 WHERE months.stamp < $4""";
        String[] dimensions = sortedArray(rollup.schema().dimensions());
        String[] measures = sortedArray(rollup.schema().measures());
        return transaction
                        .run(
                                sql,
                                site.id(),
                                month,
                                revision,
                                rollup.stamp(),
                                dimensions,
                                measures,
                                sortedArray(rollup.leftOut()))
                        .rowCount()
                > 0;
    }

    private Tuple row(StoredDay day, long revision) {
        RollupState rollup = day.rollup();
        return SqlSession.tuple(
                site.id(),
                day.date(),
                revision,
                day.hourVersions().toArray(new Long[0]),
                day.events(),
                day.freshEvents(),
                day.staleSince(),
                rollup.stamp(),
                sortedArray(rollup.grains().stream().map(Grain::label).toList()),
                sortedArray(rollup.schema().dimensions()),
                sortedArray(rollup.schema().measures()),
                day.sealed(),
                sortedArray(rollup.leftOut()),
                sortedArray(day.hashKeys().names()),
                toJson(rollup.pruned()));
    }

    private static JsonObject toJson(Map<Grain, Set<String>> pruned) {
        JsonObject json = new JsonObject();
        pruned.forEach((grain, dimensions) -> json.put(grain.label(), List.of(sortedArray(dimensions))));
        return json;
    }

    /** Most days of a site have the same dimensions pruned, so manifests share one copy of each name. */
    private static Map<Grain, Set<String>> pruned(JsonObject json) {
        return json.fieldNames().stream()
                .collect(toUnmodifiableMap(
                        Grain::named,
                        grain -> json.getJsonArray(grain).stream()
                                .map(dimension -> dimension.toString().intern())
                                .collect(toUnmodifiableSet())));
    }

    private static StoredDay day(Row row, SiteCalendar calendar) {
        LocalDate date = row.getLocalDate("day");
        return new StoredDay(
                date,
                calendar.span(date),
                new LongImmutableList(Arrays.asList(row.getArrayOfLongs("hour_versions"))),
                row.getLong("events"),
                row.getInteger("fresh_events"),
                row.getLong("stale_since"),
                rollup(
                        row,
                        Arrays.stream(row.getArrayOfStrings("grains"))
                                .map(Grain::named)
                                .collect(toUnmodifiableSet()),
                        pruned(row.getJsonObject("pruned"))),
                row.getBoolean("sealed"),
                new HashKeys(List.of(row.getArrayOfStrings("hash_keys"))),
                List.of());
    }

    private static RollupState rollup(Row row, Set<Grain> grains, Map<Grain, Set<String>> pruned) {
        RollupSchema schema = new RollupSchema(
                Set.of(row.getArrayOfStrings("dimensions")), Set.of(row.getArrayOfStrings("measures")));
        return new RollupState(row.getLong("stamp"), grains, schema, Set.of(row.getArrayOfStrings("left_out")), pruned);
    }

    private static SegmentMetadata segment(Row row) {
        FormatException.checkVersion("A segment", row.getInteger("format"), SegmentMetadata.ENCODED_FORMAT);
        return new SegmentMetadata(
                new SegmentLocation.Stored(row.getLong("id")),
                row.getLocalDate("day"),
                Run.fromStored(row.getLong("run")),
                row.getInteger("format"),
                row.getInteger("events"),
                row.getInteger("anonymous"),
                row.getLong("bytes"),
                row.getLong("first_visitor"),
                row.getLong("last_visitor"),
                new TimeRange(SqlTypes.millis(row, "first_time"), SqlTypes.millis(row, "last_time") + 1));
    }

    private static String[] sortedArray(Collection<String> values) {
        return values.stream().sorted().toArray(String[]::new);
    }
}
