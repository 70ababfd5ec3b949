package io.tidemark.ingest.salt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.common.site.Site;
import io.tidemark.common.site.SiteDirectory;
import io.tidemark.common.store.Database;
import io.tidemark.common.store.Session;
import io.tidemark.common.store.SiteStore;
import io.tidemark.ingest.Ingested;
import io.tidemark.servers.testing.TestServers;
import io.vertx.core.Vertx;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SaltsTest {
    private static final LocalDate MARCH_1 = LocalDate.parse("2026-03-01");
    private static final LocalDate LONG_AGO = LocalDate.parse("2020-01-01");

    private final Vertx vertx = Vertx.vertx();
    private final io.tidemark.servers.Database server = TestServers.newDatabase();
    private final Database database = connect();
    private final SiteStore siteStore = new SiteStore(database);
    private final SiteDirectory sites = new SiteDirectory(siteStore);
    private final Salts salts = new Salts(database);

    @AfterEach
    void close() {
        vertx.close();
    }

    @Test
    void replicasAgreeOnEachDaysSalt() {
        Site site = site("{}");
        Salts replica = new Salts(database);

        for (LocalDate day : new LocalDate[] {MARCH_1, LONG_AGO}) {
            assertThat(salt(replica, site, day, "2026-03-01T12:00:00Z"))
                    .isEqualTo(salt(salts, site, day, "2026-03-01T13:00:00Z"))
                    .isNotEqualTo(salt(salts, site, day.plusDays(1), "2026-03-01T13:00:00Z"));
        }
    }

    @Test
    void aSaltLastsThroughItsGraceAndThenLeavesTheTablesFile() throws SQLException {
        Site site = site("{\"timezone\": \"Asia/Singapore\", \"salt_grace_hours\": 2}");
        String salt = salt(salts, site, MARCH_1, "2026-03-01T12:00:00Z");

        upkeep("2026-03-01T17:59:59Z");
        assertThat(salt(new Salts(database), site, MARCH_1, "2026-03-01T17:59:59Z"))
                .isEqualTo(salt);
        assertThat(tablesFile()).contains(salt);

        upkeep("2026-03-01T18:00:00Z");
        assertThat(tablesFile()).doesNotContain(salt);
        assertThat(salt(salts, site, MARCH_1, "2026-03-01T18:00:00Z")).isNotEqualTo(salt);
    }

    @Test
    void changingTheGraceAppliesToSaltsThatExist() throws SQLException {
        Site site = site("{\"salt_grace_hours\": 0}");
        String salt = salt(salts, site, MARCH_1, "2026-03-01T12:00:00Z");

        Site longer = withGrace(site, 48);
        upkeep("2026-03-01T13:00:00Z");
        upkeep("2026-03-03T12:00:00Z");
        assertThat(salt(salts, longer, MARCH_1, "2026-03-03T12:00:00Z")).isEqualTo(salt);

        withGrace(site, 1);
        upkeep("2026-03-03T12:00:10Z");
        assertThat(tablesFile()).doesNotContain(salt);
    }

    @Test
    void anOldDaysSaltIsDestroyedAfterADayWithoutUse() throws SQLException {
        Site site = site("{}");
        String salt = salt(salts, site, LONG_AGO, "2026-03-01T12:00:00Z");

        assertThat(salt(salts, site, LONG_AGO, "2026-03-02T11:00:00Z")).isEqualTo(salt);
        upkeep("2026-03-03T10:59:00Z");
        assertThat(tablesFile()).contains(salt);

        upkeep("2026-03-03T11:00:00Z");
        assertThat(tablesFile()).doesNotContain(salt);
        assertThat(salt(salts, site, LONG_AGO, "2026-03-03T11:00:00Z")).isNotEqualTo(salt);
    }

    @Test
    void goesOnWithoutPostgresqlAcrossTwoMidnights() {
        Site site = site("{}");
        upkeep("2026-03-01T23:59:00Z");
        database.close();
        upkeep("2026-03-03T00:01:00Z");

        assertThat(salt(salts, site, MARCH_1.plusDays(2), "2026-03-03T00:01:00Z"))
                .isEqualTo(salt(new Salts(connect()), site, MARCH_1.plusDays(2), "2026-03-03T00:01:00Z"));
        assertThatThrownBy(() -> salt(salts, site, MARCH_1.plusDays(3), "2026-03-04T00:01:00Z"))
                .hasMessageContaining("Send them again");
    }

    private Database connect() {
        Database.Address address = new Database.Address(server.url(), server.user(), server.password());
        Database.migrate(address);
        return new Database(vertx, address, 2);
    }

    private Site site(String settings) {
        Site site = Ingested.site(settings);
        siteStore.create(site);
        return site;
    }

    private Site withGrace(Site site, int hours) {
        return siteStore.update(
                site,
                stored -> stored.withSettings(
                        Ingested.site("{\"salt_grace_hours\": " + hours + "}").settings()));
    }

    private void upkeep(String now) {
        new SaltUpkeep(salts, database, sites, Clock.fixed(Instant.parse(now), ZoneOffset.UTC)).run();
    }

    private static String salt(Salts replica, Site site, LocalDate day, String now) {
        return HexFormat.of().formatHex(Session.await(replica.of(site, day, Instant.parse(now))));
    }

    /** The bytes on disk, in hex, with those of deleted rows. */
    private String tablesFile() throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CHECKPOINT");
            ResultSet citus = statement.executeQuery("SELECT to_regproc('citus_version') IS NOT NULL");
            citus.next();
            String read = "SELECT encode(pg_read_binary_file(pg_relation_filepath(%s)), 'hex')";
            String sql = read.formatted("'tidemark.salts'");
            if (citus.getBoolean(1)) {
                statement.execute("SELECT run_command_on_workers('CHECKPOINT')");
                sql = "SELECT string_agg(result, '') FROM run_command_on_shards('tidemark.salts', $$%s$$)"
                        .formatted(read.formatted("%L"));
            }
            ResultSet file = statement.executeQuery(sql);
            file.next();
            return file.getString(1);
        }
    }
}
