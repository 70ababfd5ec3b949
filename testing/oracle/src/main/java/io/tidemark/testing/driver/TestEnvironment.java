package io.tidemark.testing.driver;

import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.execution.Engine;
import io.tidemark.engine.execution.QueryBudget;
import io.tidemark.engine.execution.ScanThreadPool;
import io.tidemark.engine.scan.cache.EngineCaches;
import io.tidemark.memory.MemoryBudget;
import io.tidemark.memory.MemoryPriority;
import io.tidemark.servers.DatabaseAddress;
import io.tidemark.storage.postgres.Database;
import io.tidemark.storage.postgres.Migrations;
import io.tidemark.storage.postgres.read.PostgresReadStore;
import io.tidemark.storage.postgres.read.PostgresSnapshot;
import io.tidemark.testing.TestServers;
import io.vertx.core.Vertx;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database of one test's own, and a clock that stands still until the test moves it. The parts of the
 * services run on it without Kafka, HTTP or background threads, so nothing happens that the test did not ask for.
 */
public final class TestEnvironment implements AutoCloseable {
    public static final long AMPLE_MEMORY_BYTES = 256 << 20;

    /** So little that an engine's caches keep evicting. */
    public static final long SCARCE_MEMORY_BYTES = 200_000;

    private static final int SCAN_THREADS = 3;
    private static final int MAX_CONNECTIONS = 16;

    private final DatabaseAddress server;
    private final Vertx vertx = Vertx.vertx();
    private final ScanThreadPool scanThreads = new ScanThreadPool(SCAN_THREADS);
    private final Database database;
    private volatile Instant now = Instant.EPOCH;
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

    /** With the current schema. It is copied from a template, so the migrations run only once in a JVM. */
    public TestEnvironment() {
        this(TestServers.newDatabase("migrated", empty -> Migrations.migrate(addressOf(empty))));
        database.rollout().checkComplete().join();
    }

    private TestEnvironment(DatabaseAddress server) {
        this.server = server;
        this.database = new Database(vertx, addressOf(server), MAX_CONNECTIONS);
    }

    /** With an empty database, for a test that loads an older schema into it and then calls {@link #migrate}. */
    public static TestEnvironment withoutSchema() {
        return new TestEnvironment(TestServers.newDatabase());
    }

    public void migrate() {
        Migrations.migrate(address());
        database.rollout().checkComplete().join();
    }

    public Database database() {
        return database;
    }

    public Database.Address address() {
        return addressOf(server);
    }

    public Clock clock() {
        return clock;
    }

    public void setTime(Instant time) {
        now = time;
    }

    public void advanceTime(Duration step) {
        now = now.plus(step);
    }

    /** An engine with empty caches of that size, like that of a query replica which has just started. */
    public Engine<PostgresSnapshot> newEngine(long cacheBytes) {
        return newEngine(cacheBytes, null);
    }

    /** The same with a disk cache, which the caller must close. */
    public Engine<PostgresSnapshot> newEngine(long cacheBytes, @Nullable DiskCache disk) {
        MemoryBudget budget = new MemoryBudget(cacheBytes);
        return new Engine<>(
                new PostgresReadStore(database),
                new ManifestCache(budget),
                new EngineCaches(budget, cacheBytes, disk),
                scanThreads);
    }

    /** Limits for one query. Its memory is separate from any engine's, so an engine with tiny caches can still answer. */
    public static QueryBudget queryBudget(Duration time, long bytes) {
        return new QueryBudget(new QueryBudget.Limits(new MemoryBudget(bytes), MemoryPriority.QUERY, bytes, time));
    }

    public Connection connect() throws SQLException {
        Connection connection = server.connect();
        connection.setSchema(Database.SCHEMA);
        return connection;
    }

    public boolean isCitus() throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            return statement
                    .executeQuery("SELECT FROM pg_extension WHERE extname = 'citus'")
                    .next();
        }
    }

    /** How many rows a site has in a table. */
    public long countRows(String table, SiteDriver site) throws SQLException {
        return countRows(table, site, "true");
    }

    public long countRows(String table, SiteDriver site, String condition) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table + " WHERE " + condition
                        + " AND site_id = " + site.site().id())) {
            count.next();
            return count.getLong(1);
        }
    }

    @Override
    public void close() {
        scanThreads.close();
        database.close();
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private static Database.Address addressOf(DatabaseAddress server) {
        return new Database.Address(server.url(), server.user(), server.password());
    }
}
