package io.tidemark.query.erase;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.engine.execution.TypedSnapshot;
import io.tidemark.engine.language.QueryParser;
import io.tidemark.model.error.ApiException;
import io.tidemark.model.json.JsonInput;
import io.tidemark.model.time.TimeRange;
import io.tidemark.query.cache.CacheCleaner;
import io.tidemark.query.http.Authorizer;
import io.tidemark.query.http.Guarded;
import io.tidemark.query.http.RequestBodies;
import io.tidemark.query.runner.QueryRunner;
import io.tidemark.query.status.BacklogMonitor;
import io.tidemark.service.access.AccessControl;
import io.tidemark.storage.catalog.StoredDay;
import io.tidemark.storage.catalog.SupersededException;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiConsumer;
import org.jboss.resteasy.reactive.RestPath;

/**
 * Erases the events that match a range and filters, a day at a time. After a failure, sending the same request again
 * erases the rest.
 */
@Guarded
@Path("/api/v1/sites")
@Produces(MediaType.APPLICATION_JSON)
public class EraseResource {
    private static final int MAX_ATTEMPTS_PER_DAY = 20;

    private final Authorizer authorizer;
    private final QueryRunner runner;
    private final BacklogMonitor backlog;
    private final CacheCleaner caches;
    private final Database database;
    private final Clock clock;

    private record ErasurePlan(Eraser eraser, List<LocalDate> days) {}

    EraseResource(
            Authorizer authorizer,
            QueryRunner runner,
            BacklogMonitor backlog,
            CacheCleaner caches,
            Database database,
            Clock clock) {
        this.authorizer = authorizer;
        this.runner = runner;
        this.backlog = backlog;
        this.caches = caches;
        this.database = database;
        this.clock = clock;
    }

    @POST
    @Path("{site}/erase")
    public JsonNode erase(@RestPath String site, RoutingContext request, InputStream body) {
        AccessControl.Grant caller = authorizer.require(AccessControl.Permission.ADMIN, site, request);
        JsonInput input =
                new JsonInput("an erasure", RequestBodies.parseJson(body), QueryParser.keys("filters", "dry_run"));
        boolean dryRun = input.flag("dry_run").orElse(false);
        // Events that are still in Kafka would otherwise be stored after the erasure, and survive it.
        backlog.awaitStored();
        ErasurePlan plan = runner.readForErasure(caller, snapshot -> plan(caller, input, snapshot));

        ArrayNode skippedDays = JsonNodeFactory.instance.arrayNode();
        try {
            for (LocalDate date : plan.days) {
                if (runOnDay(caller, date, dryRun ? plan.eraser::count : plan.eraser::erase)
                        .sealed()) {
                    skippedDays.add(date.toString());
                }
            }
        } finally {
            if (!dryRun) {
                caches.afterErasure(caller.site());
            }
        }
        return JsonNodeFactory.instance
                .objectNode()
                .put("erased", plan.eraser.events())
                .put("erased_rollup_rows", plan.eraser.rollupRows())
                .put("dry_run", dryRun)
                .set("skipped_days", skippedDays);
    }

    private ErasurePlan plan(AccessControl.Grant caller, JsonInput input, SiteSnapshot snapshot) {
        QueryParser parser = runner.parser(caller, snapshot);
        TimeRange range = parser.period(input).range();
        Erasure erasure = new Erasure(range, parser.goals().expand(parser.filter(input)));
        return new ErasurePlan(
                new Eraser(database, clock, erasure, snapshot.manifest()),
                snapshot.manifest().days(range).map(StoredDay::date).toList());
    }

    /**
     * Runs the work on a new snapshot, again if maintenance interferes. Returns the day as the last snapshot had it.
     */
    private StoredDay runOnDay(
            AccessControl.Grant caller, LocalDate date, BiConsumer<TypedSnapshot<PostgresSnapshot>, StoredDay> work) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS_PER_DAY; attempt++) {
            try {
                return runner.readForErasure(caller, snapshot -> {
                    StoredDay day = snapshot.manifest().day(date).orElseThrow();
                    work.accept(snapshot, day);
                    return day;
                });
            } catch (SupersededException ignored) {
                // A worker rewrote the day after the snapshot was taken. Try again with a new snapshot.
            }
        }
        throw new ApiException(ApiException.Code.UNAVAILABLE, date + " keeps changing. Ask again to erase the rest.");
    }
}
