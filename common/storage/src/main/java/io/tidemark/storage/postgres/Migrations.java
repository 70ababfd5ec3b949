package io.tidemark.storage.postgres;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jboss.logging.Logger;

/** Runs the scripts in {@code db/migration} with Flyway. Every service does so when it starts. */
public final class Migrations {
    private static final Logger LOG = Logger.getLogger(Migrations.class);

    /** Attempts are a second apart, so this many outlast a failover. */
    private static final int MAX_READ_ONLY_ATTEMPTS = 60;

    /**
     * While a migration waits for a table, every other statement on that table queues behind it. A worker keeps a
     * snapshot open on one connection while it writes on another. The migration would wait for the snapshot, the write
     * for the migration, and the snapshot for the write: a deadlock that PostgreSQL cannot detect. So the migration
     * gives up quickly and tries again.
     */
    private static final String SET_LOCK_TIMEOUT = "SET lock_timeout = '500ms'";

    /**
     * Citus refuses to create a function in a transaction that has already changed a table's shards in parallel.
     * Without Citus, this setting does nothing.
     */
    private static final String SET_CITUS_SEQUENTIAL = "SET citus.multi_shard_modify_mode = 'sequential'";

    /** The SQLSTATE of a statement that ran into the lock timeout. */
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private Migrations() {}

    /** Brings the schema up to date. Replicas that start together take turns, under Flyway's lock. */
    public static void migrate(Database.Address address) {
        int readOnlyAttempts = 0;
        while (true) {
            try {
                configure(address).load().migrate();
                return;
            } catch (FlywayException failure) {
                SQLException refusal = ExceptionUtils.throwableOfType(failure, SQLException.class);
                String state = refusal == null ? null : refusal.getSQLState();
                if (LOCK_NOT_AVAILABLE.equals(state)) {
                    LOG.warn("The schema cannot be migrated while a backup, an export or a busy worker uses its tables."
                            + " Trying again.");
                } else if (SqlSession.READ_ONLY.equals(state) && ++readOnlyAttempts < MAX_READ_ONLY_ATTEMPTS) {
                    LOG.warn("The schema cannot be migrated while PostgreSQL is read-only. Trying again.");
                } else {
                    throw failure;
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }

    static FluentConfiguration configure(Database.Address address) {
        return Flyway.configure(Migrations.class.getClassLoader())
                .dataSource(new DriverSettings(address).jdbc())
                .initSql(SET_LOCK_TIMEOUT + "; " + SET_CITUS_SEQUENTIAL)
                .lockRetryCount(-1) // Wait for another replica's migration, however long it takes.
                .schemas(Database.SCHEMA)
                .failOnMissingLocations(true)
                .placeholderReplacement(false);
    }
}
