package io.tidemark.query.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.common.catalog.Day;
import io.tidemark.common.input.JsonInput;
import io.tidemark.common.input.Problem;
import io.tidemark.common.query.Filter;
import io.tidemark.common.scan.Memory;
import io.tidemark.common.site.Access;
import io.tidemark.common.store.Database;
import io.tidemark.common.store.Superseded;
import io.tidemark.common.time.TimeRange;
import io.tidemark.query.http.Callers;
import io.tidemark.query.http.Readings;
import io.tidemark.query.language.QueryParser;
import io.tidemark.query.status.Backlog;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalLong;
import org.jboss.resteasy.reactive.RestPath;

/** Erases events by range and filters, a day at a time. Asking again after a failure finishes the job. */
@Path("/api/v1/sites")
@Produces(MediaType.APPLICATION_JSON)
public class EraseResource {
    private static final int ATTEMPTS = 20;

    private final Callers callers;
    private final Readings readings;
    private final Backlog backlog;
    private final Memory memory;
    private final Eraser eraser;

    private record Erasure(Access.Grant caller, TimeRange range, Filter filter, boolean dryRun, List<LocalDate> days) {}

    EraseResource(Callers callers, Readings readings, Backlog backlog, Memory memory, Database database, Clock clock) {
        this.callers = callers;
        this.readings = readings;
        this.backlog = backlog;
        this.memory = memory;
        this.eraser = new Eraser(database, clock);
    }

    @POST
    @Path("{site}/erase")
    public JsonNode erase(@RestPath String site, RoutingContext request, InputStream body) {
        Access.Grant caller = callers.require(Access.Need.ADMIN, site, request);
        JsonInput input = new JsonInput("an erasure", Callers.json(body), QueryParser.keys("filters", "dry_run"));
        backlog.awaitStored();
        Erasure erasure = plan(caller, input);

        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        var skipped = JsonNodeFactory.instance.arrayNode();
        long erased = 0;
        for (LocalDate day : erasure.days) {
            OptionalLong count = eraseDay(erasure, day);
            erased += count.orElse(0);
            if (count.isEmpty()) {
                skipped.add(day.toString());
            }
        }
        if (!erasure.dryRun) {
            memory.forgetSite(caller.site().id());
        }
        return answer.put("erased", erased).put("dry_run", erasure.dryRun).set("skipped_days", skipped);
    }

    private Erasure plan(Access.Grant caller, JsonInput input) {
        return readings.readAtLength(caller, reading -> {
            QueryParser parser = readings.parser(caller, reading);
            TimeRange range = parser.period(input).range();
            return new Erasure(
                    caller,
                    range,
                    parser.goals().expand(parser.filter(input)),
                    input.flag("dry_run").orElse(false),
                    reading.manifest().days(range).map(Day::date).toList());
        });
    }

    /** Empty for a day that holds only rollups. */
    private OptionalLong eraseDay(Erasure erasure, LocalDate date) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                return readings.readAtLength(erasure.caller, reading -> {
                    Day day = reading.manifest().day(date).orElseThrow();
                    if (day.sealed()) {
                        return OptionalLong.empty();
                    }
                    return OptionalLong.of(
                            erasure.dryRun
                                    ? Eraser.count(reading.locate(day, erasure.range, erasure.filter))
                                    : eraser.erase(reading, day, erasure.range, erasure.filter));
                });
            } catch (Superseded ignored) {
                // A worker rewrote the day first, so look at it again.
            }
        }
        throw new Problem(Problem.Code.UNAVAILABLE, date + " keeps changing. Ask again to erase the rest.");
    }
}
