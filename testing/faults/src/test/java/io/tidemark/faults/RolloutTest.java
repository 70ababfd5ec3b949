package io.tidemark.faults;

import static io.tidemark.faults.cluster.Service.INGEST;
import static io.tidemark.faults.cluster.Service.QUERY;
import static io.tidemark.faults.cluster.Service.ROLLUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.faults.client.DeploymentClient;
import io.tidemark.faults.cluster.Cluster;
import io.tidemark.faults.cluster.Release;
import io.tidemark.faults.cluster.Replica;
import io.tidemark.faults.cluster.Service;
import io.tidemark.faults.cluster.StoredData;
import io.tidemark.faults.cluster.SupervisedProcess;
import io.tidemark.faults.cluster.Wait;
import io.tidemark.faults.cluster.Workspace;
import io.tidemark.faults.load.ArchivedSite;
import io.tidemark.faults.load.LoadGenerator;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What {@code kubectl apply} and {@code kubectl rollout restart} do, to processes with the manifests' environment,
 * under load. The upgrades start from the real services of release 0.1.
 */
@Tag("slow")
class RolloutTest {
    private static final int EVENTS_PER_SECOND = 4_000;
    private static final int OLD_FORMAT = 1;
    private static final int NEW_SEGMENT_FORMAT = 2;

    private Workspace workspace;
    private Cluster cluster;
    private StoredData stored;
    private LoadGenerator load;
    private ArchivedSite archive;
    private Map<String, JsonNode> archivedAnswers;

    @AfterEach
    void stop() {
        if (workspace != null) {
            workspace.close();
        }
    }

    @Test
    void upgradingWorkersFirstKeepsEveryAnswerThroughAKilledRewrite() throws Exception {
        assumeOldReleaseIsBuilt();
        start("rollout-workers-first", Release.OLD);

        upgrade(ROLLUP);
        upgrade(INGEST);
        stored.lockSegments(ArchivedSite.ID, archive.middleDay());
        upgrade(QUERY);
        killWorkerDuringRewrite();

        assertUpgradeCompletes();
    }

    @Test
    void upgradingQueriesFirstKeepsEveryAnswerThroughAnotherRollout() throws Exception {
        assumeOldReleaseIsBuilt();
        start("rollout-queries-first", Release.OLD);

        upgrade(QUERY);
        upgrade(INGEST);
        upgrade(ROLLUP);
        replaceAllAtOnce();

        assertUpgradeCompletes();
    }

    @Test
    void restartingFailsNoRequestAndLosesNoEvent() throws Exception {
        assumeFalse(Release.OLD.isBuilt(), "The upgrade that starts with the queries includes this restart.");
        start("rollout", Release.CURRENT);

        replaceAllAtOnce();

        assertNothingFailedOrChanged();
    }

    private static void assumeOldReleaseIsBuilt() {
        assumeTrue(Release.OLD.isBuilt(), "Release 0.1 is not built. Run testing/faults/build-release-0.1.");
    }

    private void start(String name, Release release) throws IOException {
        workspace = new Workspace(name);
        cluster = new Cluster(workspace);
        Arrays.stream(Service.values()).forEach(service -> cluster.add(service, release));
        cluster.awaitReady();
        stored = cluster.postgres().storedData();
        var api = new DeploymentClient(cluster.url());
        archive = new ArchivedSite(api);
        api.awaitSettled(ArchivedSite.ID);
        archivedAnswers = archive.answersOf(api);
        load = workspace.own(new LoadGenerator(cluster, 1, EVENTS_PER_SECOND));
    }

    /** Runs this release beside the old one for a while, and then stops the old one. */
    private void upgrade(Service service) throws Exception {
        Replica old = addBeside(service);
        assertArchiveIsUnchanged();
        if (service == QUERY) {
            for (Replica replica : cluster.replicas(QUERY)) {
                FaultsTest.assertClean(load.audit(replica));
            }
        }
        cluster.remove(old);
        if (service == ROLLUP) {
            // The new worker must know the ids that the old one stored. The next new id has it sort them into a run.
            archive.sendNewId();
            archive.sendHistory();
        }
        // After the last process of the old release, this one waits 15 seconds in case that is only reconnecting.
        assertOnlyOldFormats();
    }

    /** Adds a replica of this release, lets it share the load, and returns the one that was there before. */
    private Replica addBeside(Service service) {
        Replica previous = cluster.replicas(service).get(0);
        cluster.add(service).awaitReady();
        load.awaitMore(2 * EVENTS_PER_SECOND);
        return previous;
    }

    private void replaceAllAtOnce() {
        CompletableFuture.allOf(Arrays.stream(Service.values())
                        .map(service -> CompletableFuture.runAsync(
                                () -> cluster.remove(addBeside(service)), task -> new Thread(task).start()))
                        .toArray(CompletableFuture[]::new))
                .join();
        load.awaitMore(EVENTS_PER_SECOND);
    }

    /** The locked segments stop the worker in the middle of a transaction, with some days rewritten and others not. */
    private void killWorkerDuringRewrite() {
        Wait.until("the rewrite reaches the locked day", stored::isBlocking);
        SupervisedProcess worker = cluster.replicas(ROLLUP).get(0).process();
        worker.kill();
        stored.unlock();

        assertThat(stored.segmentFormatsUntil(archive.lastDay())).containsExactly(OLD_FORMAT, NEW_SEGMENT_FORMAT);
        assertArchiveIsUnchanged();
        worker.start();
    }

    private void assertOnlyOldFormats() {
        assertThat(stored.formatsOf("segments")).containsExactly(OLD_FORMAT);
        assertThat(stored.formatsOf("rollups")).containsExactly(OLD_FORMAT);
        assertThat(stored.hasPrunedRollups()).isFalse();
        assertThat(stored.formatsOf("id_runs")).isSubsetOf(OLD_FORMAT);
        assertThat(cluster.kafka().recordFormats()).containsExactly(OLD_FORMAT);
    }

    /** The archive is rewritten under load. Late events keep other days busy, so those must be done only at the end. */
    private void assertUpgradeCompletes() throws Exception {
        Wait.until("the archive is rewritten", () -> isRewrittenUntil(archive.lastDay()));
        Wait.until(
                "ingest writes a new format",
                () -> cluster.kafka().recordFormats().size() > 1);
        assertNothingFailedOrChanged();
        assertThat(stored.hasPrunedRollups()).isTrue();
        // Two days ago has ended in every time zone.
        assertThat(isRewrittenUntil(LocalDate.now(ZoneOffset.UTC).minusDays(2))).isTrue();
    }

    private boolean isRewrittenUntil(LocalDate day) {
        return stored.segmentFormatsUntil(day).equals(List.of(NEW_SEGMENT_FORMAT));
    }

    private void assertArchiveIsUnchanged() {
        for (Replica replica : cluster.replicas(QUERY)) {
            archive.answersOf(new DeploymentClient(replica.url()))
                    .forEach((query, rows) -> assertThat(rows).as(query).isEqualTo(archivedAnswers.get(query)));
        }
    }

    private void assertNothingFailedOrChanged() throws Exception {
        FaultsTest.assertAgreesWithLedger(load);
        load.api().awaitSettled(ArchivedSite.ID);
        assertArchiveIsUnchanged();
        assertThat(load.ledger().failedRequests())
                .as("failed requests, such as %s", load.ledger().lastFailure())
                .isZero();
        assertThat(cluster.replicas()).allMatch(replica -> replica.process().crashes() == 0);
    }
}
