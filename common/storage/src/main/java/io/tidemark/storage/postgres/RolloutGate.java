package io.tidemark.storage.postgres;

import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;

/**
 * Tells whether a process of release 0.1 still uses the database. During a rolling upgrade both releases run side by
 * side, so nothing that release 0.1 cannot read may be written until its last process has gone. The rollout is then
 * <em>complete</em>.
 *
 * <p>The releases are told apart by the {@code application_name} of their connections. An idle process keeps its
 * connections open, so it is seen too.
 */
public final class RolloutGate {
    /** The name of this release's connections. Those of release 0.1 are named {@code tidemark}. */
    static final String APPLICATION_NAME = "tidemark/2";

    private static final Logger LOG = Logger.getLogger(RolloutGate.class);

    /**
     * How long an old process must stay away to count as gone. It may only have lost its connections, as in a failover.
     */
    public static final Duration RECONNECT_TIME = Duration.ofSeconds(15);

    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);
    private static final String OLD_RELEASE_CONNECTED = """
            SELECT EXISTS (
                SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'tidemark')""";

    private final Database database;
    private volatile boolean complete;
    private boolean connectedAtLastCheck;
    private long completeAtNanos = System.nanoTime();

    RolloutGate(Database database) {
        this.database = database;
    }

    /** Asks PostgreSQL now. True if new formats may be written. */
    public CompletableFuture<Boolean> checkComplete() {
        return database.session()
                .select(row -> row.getBoolean(0), OLD_RELEASE_CONNECTED)
                .thenApply(rows -> observe(rows.get(0)));
    }

    /** The latest answer of {@link #checkComplete}, for code that must not wait. It is false until there is one. */
    public boolean isComplete() {
        return complete;
    }

    /**
     * Checks once a second from now on. {@link #RECONNECT_TIME} counts from the first check that finds no old process.
     * Without regular checks, it would count from the first request after an upgrade, however late that came.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // After a failed check, the last answer stands until the next one.
    public void watch(Vertx vertx) {
        vertx.setTimer(
                REFRESH_INTERVAL.toMillis(), timer -> checkComplete().whenComplete((answer, outage) -> watch(vertx)));
    }

    private synchronized boolean observe(boolean connected) {
        long now = System.nanoTime();
        if (connectedAtLastCheck) {
            completeAtNanos = now + RECONNECT_TIME.toNanos();
        }
        if (connected && !connectedAtLastCheck) {
            LOG.warn(
                    "A process of Tidemark 0.1.0 is connected. Until it has gone, salts and events are stored as it needs them.");
        }
        connectedAtLastCheck = connected;
        complete = !connected && now - completeAtNanos >= 0;
        return complete;
    }
}
