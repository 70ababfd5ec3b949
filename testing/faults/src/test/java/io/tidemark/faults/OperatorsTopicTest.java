package io.tidemark.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidemark.faults.client.DeploymentClient;
import io.tidemark.faults.cluster.Cluster;
import io.tidemark.faults.cluster.Release;
import io.tidemark.faults.cluster.Replica;
import io.tidemark.faults.cluster.Service;
import io.tidemark.faults.cluster.Wait;
import io.tidemark.faults.cluster.Workspace;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The services have only the rights that the manual lists, on a broker that checks them. No event has an id. */
@Tag("slow")
class OperatorsTopicTest {
    private static final String LOGIN = "kafka.sasl.jaas.config";
    private static final int KAFKA_DEFAULT_MAX_BYTES = 1_048_588;

    private static Workspace workspace;
    private static Cluster cluster;
    private static DeploymentClient api;
    private static DeploymentClient restrictedIngest;

    @BeforeAll
    static void start() throws IOException {
        workspace = new Workspace("operators-topic");
        cluster = new Cluster(workspace);
        String superUser =
                cluster.environment(Service.INGEST, Release.CURRENT, 0).get("KAFKA_SASL_JAAS_CONFIG");
        cluster.set(LOGIN, cluster.kafka().loginWithTheManualsRights());
        cluster.scaleTo(1);
        assertThat(cluster.replicas()).allMatch(replica -> replica.process().crashes() == 0);
        cluster.set(LOGIN, superUser);
        api = new DeploymentClient(cluster.url());
        restrictedIngest =
                new DeploymentClient(cluster.replicas(Service.INGEST).get(0).url());
    }

    @AfterAll
    static void stop() {
        workspace.close();
    }

    @Test
    void withoutTheRightToReadItsSettingsRecordsFitTheTopicAndNoPartIsStoredTwice() {
        assertThat(cluster.replicas(Service.INGEST).get(0).process().log())
                .content()
                .contains("needs DescribeConfigs");

        configure("delete", 1, KAFKA_DEFAULT_MAX_BYTES);
        assertStoredOnce(restrictedIngest, "default-limit", false);

        configure("delete", 1, 50_000);
        assertStoredOnce(restrictedIngest, "hidden-limit", true);

        configure("compact", 1, 50_000);
        DeploymentClient.Reply refusal = restrictedIngest.sendEvents("hidden-limit", "{}");
        assertThat(refusal.status()).isEqualTo(503);
        assertThat(refusal.body()).contains("cleanup.policy");
    }

    @Test
    void aTopicThatCannotWorkIsNamedAtStartAndUsedOnceItIsMended() {
        configure("compact", 2, 1_000);
        Replica ingest = cluster.add(Service.INGEST);
        try {
            Wait.until("ingest refuses to start", ingest::isFailingToStart);
            configure("delete", 1, 50_000);
            assertThat(ingest.process().log())
                    .content()
                    .contains("The Kafka topic tidemark-events cannot take events.")
                    .contains(
                            "cleanup.policy to delete",
                            "min.insync.replicas from 2 to 1",
                            "max.message.bytes from 1000");

            ingest.awaitReady();
            assertStoredOnce(new DeploymentClient(ingest.url()), "known-limit", true);
            assertThat(ingest.process().log())
                    .content()
                    .contains("message.timestamp.type to LogAppendTime")
                    .doesNotContain("RecordTooLargeException");
        } finally {
            cluster.replicas(Service.INGEST).remove(ingest);
            ingest.close();
        }
    }

    private static void configure(String cleanUp, int inSync, int limit) {
        cluster.kafka()
                .configureTopic(Map.of(
                        "cleanup.policy",
                        cleanUp,
                        "min.insync.replicas",
                        String.valueOf(inSync),
                        "max.message.bytes",
                        String.valueOf(limit),
                        "message.timestamp.type",
                        "CreateTime"));
    }

    /** Sends a faulty event, and then 300 of 8 KB, but for the one at index 100, which has 80 KB. */
    private static void assertStoredOnce(DeploymentClient ingest, String site, boolean largestIsRejected) {
        api.createSite(site, ZoneId.of("UTC"));
        String body = IntStream.rangeClosed(1, 300)
                .mapToObj(index -> "{\"props\":{\"n\":%d,\"text\":\"%d%s\"}}"
                        .formatted(index, index, "x".repeat(index == 100 ? 80_000 : 8_000)))
                .collect(joining("\n", "7\n", ""));

        JsonNode receipt = ingest.sendEvents(site, body).require();

        int stored = largestIsRejected ? 299 : 300;
        assertThat(receipt.path("accepted").asInt()).isEqualTo(stored);
        assertThat(receipt.path("rejected").findValuesAsText("index"))
                .containsExactly(largestIsRejected ? new String[] {"0", "100"} : new String[] {"0"});
        if (largestIsRejected) {
            assertThat(receipt.at("/rejected/1/message").asText()).contains("max.message.bytes");
        }
        api.awaitSettled(site);
        String byNumber = "{\"period\":\"all\",\"metrics\":[\"events\"],\"group_by\":[\"props.n\"],\"limit\":1000}";
        assertThat(api.post(site, "query", byNumber).require().path("rows").findValuesAsText("events"))
                .hasSize(stored)
                .containsOnly("1");
    }
}
