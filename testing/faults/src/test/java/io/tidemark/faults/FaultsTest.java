package io.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.faults.cluster.Cluster;
import io.tidemark.faults.cluster.Standalone;
import io.tidemark.faults.cluster.Wait;
import io.tidemark.faults.cluster.Workspace;
import io.tidemark.faults.inject.Fault;
import io.tidemark.faults.inject.FaultInjector;
import io.tidemark.faults.inject.FaultSchedule;
import io.tidemark.faults.load.Audit;
import io.tidemark.faults.load.LoadGenerator;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The short run. The processes' logs stay in target/logs. */
@Tag("slow")
class FaultsTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int EVENTS_PER_SECOND = 5_000;

    @Test
    void everyAcknowledgedEventCountsOnceThroughEveryKindOfFault() throws Exception {
        try (var workspace = new Workspace("faults")) {
            var cluster = new Cluster(workspace);
            cluster.setClockBeforeMidnight(cluster.timeToStartServices());
            cluster.scaleTo(2);
            var load = workspace.own(new LoadGenerator(cluster, SEED, EVENTS_PER_SECOND));
            var injector = new FaultInjector(cluster, load, SEED, Duration.ofSeconds(6));
            var schedule = new FaultSchedule(injector, load.ledger(), SEED);

            schedule.inject(List.of(Fault.POSTGRES_DOWN_AT_MIDNIGHT));
            // The much older disk and the silent primary wait out timeouts, which is left to the long run.
            schedule.inject(List.copyOf(EnumSet.complementOf(EnumSet.of(
                    Fault.POSTGRES_DOWN_AT_MIDNIGHT,
                    Fault.KAFKA_FROM_MUCH_OLDER_DISK,
                    Fault.PROMOTE_STANDBY_OF_SILENT_PRIMARY))));
            injector.checkLossesAreReported();

            assertAgreesWithLedger(load);
        }
    }

    @Test
    void theStandaloneHealsOrExitsAndLosesNothing() throws Exception {
        try (var workspace = new Workspace("standalone")) {
            var standalone = new Standalone(workspace);
            var load = workspace.own(new LoadGenerator(standalone, SEED, EVENTS_PER_SECOND));

            load.awaitMore(10_000);
            standalone.readOnlyDuring(() -> {
                Wait.until("it is not ready", () -> !standalone.replica().seemsReady());
                load.awaitMore(5_000);
            });
            standalone.throwInto("kafka-admin-client-thread.*");
            load.pause();
            load.resume();
            standalone.replica().awaitReady();
            assertThat(standalone.replica().process().crashes()).isZero();

            standalone.killVitalThread("kafka-producer-network-thread.*");
            assertThat(standalone.replica().process().log()).content().contains("cannot go on, and exits");
            load.awaitMore(5_000);
            standalone.killAndRestart(true);
            load.awaitMore(10_000);

            assertAgreesWithLedger(load);
        }
    }

    static void assertAgreesWithLedger(LoadGenerator load) throws Exception {
        assertClean(load.finish());
        assertThat(load.answersChecked()).isPositive();
    }

    static void assertClean(Audit.Result result) {
        System.out.println(result);
        assertThat(result.violations()).isEmpty();
        assertThat(result.lost()).isZero();
        assertThat(result.doubled()).isZero();
        assertThat(result.stored())
                .isGreaterThanOrEqualTo(result.acknowledged())
                .isPositive();
    }
}
