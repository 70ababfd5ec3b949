package io.tidemark.faults.cluster;

import io.tidemark.servers.DatabaseAddress;
import io.tidemark.servers.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** An operator's session with the PostgreSQL that runs in a data folder. */
final class AdminSession implements AutoCloseable {
    private final Connection connection;

    /** A session outside Tidemark's database, which what is done to that database leaves alone. */
    AdminSession(Path folder) {
        this(folder, "postgres");
    }

    AdminSession(Path folder, String databaseName) {
        try {
            DatabaseAddress database = EmbeddedPostgres.runningIn(folder);
            this.connection = database.sibling(databaseName).connect();
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot connect to the PostgreSQL in " + folder, e);
        }
    }

    /** Makes every session reconnect to a database that refuses writes, and stay read-only for as long as it lasts. */
    void readOnlyDuring(Runnable meanwhile) {
        run("ALTER DATABASE tidemark SET default_transaction_read_only = on");
        run("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = 'tidemark'");
        try {
            meanwhile.run();
        } finally {
            run("ALTER DATABASE tidemark RESET default_transaction_read_only");
        }
    }

    /** Gives the first value of its result, or an empty string. */
    String run(String sql) {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            return rows.next() ? String.valueOf(rows.getString(1)) : "";
        } catch (SQLException e) {
            throw new IllegalStateException(sql + " failed", e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
