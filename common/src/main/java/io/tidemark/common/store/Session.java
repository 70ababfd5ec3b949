package io.tidemark.common.store;

import io.tidemark.common.input.Problem;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Sends statements. Those sent on one connection without waiting travel together and run in order. */
public class Session {
    private static final int PATIENCE_MINUTES = 5;
    /** SQLSTATE classes that time cures: connection, rollback, resources, operator intervention, I/O. */
    private static final Set<String> TEMPORARY = Set.of("08", "40", "53", "57", "58");

    private final SqlClient client;

    Session(SqlClient client) {
        this.client = client;
    }

    /** Waits for a future off the event loop, and throws what it failed with. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get(PATIENCE_MINUTES, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException known ? known : unavailable(e.getCause());
        } catch (TimeoutException e) {
            throw unavailable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(e);
        }
    }

    CompletableFuture<RowSet<Row>> send(String sql, @Nullable Object... arguments) {
        Function<SqlClient, Future<RowSet<Row>>> statement =
                target -> target.preparedQuery(sql).execute(tuple(arguments));
        // A pool that runs a statement itself logs a stack trace for each failure to connect, from a stray timer.
        return track(
                future(client instanceof Pool pool ? pool.withConnection(statement::apply) : statement.apply(client)));
    }

    <T> CompletableFuture<List<T>> select(Function<Row, T> mapper, String sql, @Nullable Object... arguments) {
        return send(sql, arguments).thenApply(rows -> {
            List<T> mapped = new ArrayList<>(rows.size());
            rows.forEach(row -> mapped.add(mapper.apply(row)));
            return mapped;
        });
    }

    RowSet<Row> run(String sql, @Nullable Object... arguments) {
        return await(send(sql, arguments));
    }

    CompletableFuture<RowSet<Row>> sendEach(String sql, List<Tuple> rows) {
        return track(future(client.preparedQuery(sql).executeBatch(rows)));
    }

    /** The rows of all the runs of a statement, in order. */
    CompletableFuture<List<Row>> selectEach(String sql, List<Tuple> arguments) {
        return sendEach(sql, arguments).thenApply(first -> {
            List<Row> rows = new ArrayList<>();
            for (RowSet<Row> result = first; result != null; result = result.next()) {
                result.forEach(rows::add);
            }
            return rows;
        });
    }

    CompletableFuture<RowSet<Row>> track(CompletableFuture<RowSet<Row>> statement) {
        return statement;
    }

    static Tuple tuple(@Nullable Object... values) {
        return Tuple.wrap(Arrays.asList(values));
    }

    static <T> CompletableFuture<T> future(Future<T> call) {
        CompletableFuture<T> future = new CompletableFuture<>();
        call.onComplete(future::complete, failure -> {
            boolean ourFault = failure instanceof PgException refused
                    && !TEMPORARY.contains(refused.getSqlState().substring(0, 2));
            future.completeExceptionally(ourFault ? failure : unavailable(failure));
        });
        return future;
    }

    private static Problem unavailable(@Nullable Throwable cause) {
        String reason = ExceptionUtils.getRootCauseMessage(cause);
        return new Problem(
                Problem.Code.UNAVAILABLE, "PostgreSQL is not available (" + reason + "). Try again shortly.");
    }
}
