package io.tidemark.rollup.maintenance;

import static io.tidemark.testing.driver.SiteDriver.day;
import static io.tidemark.testing.driver.SiteDriver.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.engine.execution.SiteSnapshot;
import io.tidemark.rollup.WorkerDriver;
import io.tidemark.storage.catalog.Grain;
import io.tidemark.storage.catalog.RollupSchema;
import io.tidemark.storage.postgres.catalog.ScheduleStore;
import io.tidemark.testing.driver.TestEnvironment;
import io.tidemark.testing.driver.TestEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Release 0.1 had no channels, so the rollups that it wrote, or still writes during an upgrade, lack that dimension.
 */
class ChannelRollupsTest {
    private static final String DAY = "2026-03-10";
    private static final JsonNode CHANNELS = json("""
            [{"channel": "Direct", "events": 1, "visits": 1},
             {"channel": "Organic Social", "events": 2, "visits": 1},
             {"channel": "Paid Search", "events": 1, "visits": 1}]""");

    @AutoClose
    private final TestEnvironment env = new TestEnvironment();

    private final WorkerDriver site;

    ChannelRollupsTest() {
        env.setTime(Instant.parse("2026-04-02T00:00:00Z"));
        site = WorkerDriver.create(env, "{}");
        site.send(
                TestEvent.pageview(DAY + "T08:00:00Z", 1, "/").with("source", "linkedin"),
                TestEvent.pageview(DAY + "T08:01:00Z", 1, "/pricing"),
                TestEvent.pageview(DAY + "T08:00:00Z", 2, "/").with("props.click_id_type", "gclid"),
                TestEvent.pageview(DAY + "T08:00:00Z", 3, "/"));
    }

    @Test
    void dayWithoutChannelsIsRolledUpAgainBeforeItsRawEventsExpire() {
        rollUpAsRelease01();
        assertThat(byChannel().get("rows")).isEqualTo(CHANNELS);
        assertThat(byChannel().at("/plan/events_scanned").asInt()).isEqualTo(4);

        expireRawEvents();

        assertThat(byChannel().get("rows")).isEqualTo(CHANNELS);
    }

    @Test
    void idleSiteIsScheduledOnlyIfItsRollupsLackChannels() {
        ScheduleStore schedule = new ScheduleStore(env.database());
        site.settle();
        schedule.wakeLacking("channel", env.clock().millis());
        assertThat(schedule.dueSites(env.clock().millis(), 1)).isEmpty();

        rollUpAsRelease01();
        schedule.wakeLacking("channel", env.clock().millis());
        assertThat(schedule.dueSites(env.clock().millis(), 1))
                .containsExactly(site.site().id());
    }

    @Test
    void idleSiteIsWokenAgainIfAWorkerThatStillWaitedForRelease01TookItsTurn() {
        ScheduleStore schedule = new ScheduleStore(env.database());
        UpgradeBackfill backfill = new UpgradeBackfill(env.database(), env.clock());
        site.settle();
        rollUpAsRelease01();
        backfill.wakeSitesAfterRollout();
        // What the turn of that other worker leaves behind, since it sees nothing to do.
        env.database().session().run("UPDATE rollup_marks SET due_at = NULL");

        env.advanceTime(Duration.ofMinutes(1));
        backfill.wakeSitesAfterRollout();

        assertThat(schedule.dueSites(env.clock().millis(), 1))
                .containsExactly(site.site().id());
    }

    @Test
    void dayThatExpiredWithoutChannelsIsRefusedByName() throws SQLException {
        try (Connection oldReplica = env.connect()) {
            poseAsRelease01(oldReplica);
            expireRawEvents();
        }

        assertThatThrownBy(this::byChannel).hasMessageContainingAll(DAY + " have expired", "before channels");
    }

    @Test
    void channelsAreNotRolledUpWhileRelease01IsConnected() throws SQLException {
        try (Connection oldReplica = env.connect()) {
            poseAsRelease01(oldReplica);
            site.settle();

            assertThat(env.countRows("days", site, "dimensions = '{}' AND 'day' = ANY (grains)"))
                    .isOne();
            assertThat(env.countRows("rollups", site, "dimension = 'channel'")).isZero();
            assertThat(byChannel().get("rows")).isEqualTo(CHANNELS);
        }
    }

    @Test
    void goalOnChannelIsRefusedWhileRelease01IsConnected() throws SQLException {
        String goal = """
                {"goals": [{"name": "Ad", "filters": [{"field": "channel", "op": "in", "values": ["Display"]}]}]}""";
        site.updateSettings(goal);
        site.updateSettings("{\"goals\": []}");

        try (Connection oldReplica = env.connect()) {
            poseAsRelease01(oldReplica);

            assertThatThrownBy(() -> site.updateSettings(goal)).hasMessageContaining("0.1.0 is connected");
        }
    }

    @Test
    void ignoredReferrersAreRefusedWhileRelease01CouldDropThem() throws SQLException {
        try (Connection oldReplica = env.connect()) {
            poseAsRelease01(oldReplica);

            assertThatThrownBy(() -> site.updateSettings("{\"ignored_referrers\": [\"bank.example\"]}"))
                    .hasMessageContainingAll("ignored_referrers", "0.1.0 is connected");
        }
    }

    /** Gives a connection the application name by which the rollout gate recognises release 0.1. */
    private void poseAsRelease01(Connection connection) throws SQLException {
        connection.setClientInfo("ApplicationName", "tidemark");
        env.database().rollout().checkComplete().join();
    }

    private void expireRawEvents() {
        site.updateSettings("{\"retention\": {\"raw_days\": 1}}");
        env.advanceTime(Duration.ofDays(2));
        site.settle();
        assertThat(site.manifest().days()).allMatch(day -> day.sealed());
    }

    private void rollUpAsRelease01() {
        RollupPublisher publisher = new RollupPublisher(env.database(), env.clock());
        try (SiteSnapshot snapshot = site.open()) {
            publisher.rollUp(
                    snapshot,
                    day(snapshot, DAY),
                    EnumSet.range(Grain.MINUTE, Grain.DAY),
                    RollupSchema.BUILT_IN,
                    Set.of());
        }
        try (SiteSnapshot snapshot = site.open()) {
            publisher.rollUp(snapshot, snapshot.manifest().months().firstEntry().getValue(), RollupSchema.BUILT_IN);
        }
    }

    private JsonNode byChannel() {
        return site.ask("""
                {"from": "2026-03-01", "to": "2026-03-31", "metrics": ["events", "visits"], "group_by": ["channel"],
                 "order_by": "channel", "bypass": ["cache"]}""");
    }
}
