package io.tidemark.rollup.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidemark.storage.postgres.TableCopy;
import io.tidemark.testing.driver.TestEnvironment;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Loads the stored rows of a released format, and reads them back through SQL. */
final class FormatFixtures {
    private FormatFixtures() {}

    /** Loads a file into the schema that it was written in. The later migrations run over it, as in an upgrade. */
    static void restore(TestEnvironment env, String file, String schemaVersion) throws SQLException, IOException {
        TableCopy.createSchema(env.address(), schemaVersion);
        try (Connection connection = env.connect();
                Statement statement = connection.createStatement();
                InputStream rows = requireNonNull(FormatFixtures.class.getResourceAsStream(file))) {
            statement.execute(new String(rows.readAllBytes(), UTF_8));
        }
        env.migrate();
    }

    /** The first column of each row. */
    static List<String> texts(TestEnvironment env, String sql) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (Connection connection = env.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
        }
        return texts;
    }
}
