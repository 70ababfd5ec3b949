package io.tidemark.faults.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka, and what an operator or an accident can do to it. */
public final class Kafka extends ServerProcess {
    public static final int PARTITIONS = 4;
    static final String NAME = "kafka";

    /** A user with no rights but those that are granted. Its password is its name. */
    static final String RESTRICTED_USER = "restricted";

    private static final String TOPIC = "tidemark-events";
    private static final int TIMEOUT_SECONDS = 60;

    /** In every format, a record's format number follows its checksum of four bytes. */
    private static final int FORMAT_BYTE = 4;

    Kafka(Workspace workspace) throws IOException {
        super(workspace, NAME, 512, workspace.port());
        process.start();
    }

    public void killAndRestart() {
        process.kill();
        process.start();
        awaitReady();
    }

    /** Copies the broker's data, as a snapshot of its disk would. */
    public void copyDiskTo(Path copy) throws IOException {
        process.freeze();
        PathUtils.copyDirectory(disk.folder(), copy);
        process.thaw();
    }

    public void restartFrom(Path copy) throws IOException {
        process.kill();
        PathUtils.cleanDirectory(disk.folder());
        PathUtils.copyDirectory(copy, disk.folder());
        PathUtils.deleteDirectory(copy);
        process.start();
        awaitReady();
    }

    /** Deletes the topic, which the services then create again. */
    public void deleteTopic() {
        ask(admin -> admin.deleteTopics(List.of(TOPIC)).all());
    }

    /** Changes the topic's settings, as its operator can. */
    public void configureTopic(Map<String, String> settings) {
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
        List<AlterConfigOp> changes = settings.entrySet().stream()
                .map(each ->
                        new AlterConfigOp(new ConfigEntry(each.getKey(), each.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        ask(admin -> admin.incrementalAlterConfigs(Map.of(topic, changes)).all());
        Wait.until("the broker has the new settings", () -> {
            Config now =
                    ask(admin -> admin.describeConfigs(List.of(topic)).values().get(topic));
            return settings.keySet().stream()
                    .allMatch(name -> now.get(name).value().equals(settings.get(name)));
        });
    }

    /** Grants a user the rights that the manual lists and no others, and gives its {@code sasl.jaas.config}. */
    public String loginWithTheManualsRights() {
        List<AclBinding> rights = List.of(
                right(ResourceType.TOPIC, TOPIC, AclOperation.CREATE),
                right(ResourceType.TOPIC, TOPIC, AclOperation.DESCRIBE),
                right(ResourceType.TOPIC, TOPIC, AclOperation.WRITE),
                right(ResourceType.TOPIC, TOPIC, AclOperation.READ),
                right(ResourceType.GROUP, TOPIC + "-rollup", AclOperation.READ));
        ask(admin -> admin.createAcls(rights).all());
        return "%s required username=\"%2$s\" password=\"%2$s\";"
                .formatted(PlainLoginModule.class.getName(), RESTRICTED_USER);
    }

    private static AclBinding right(ResourceType type, String name, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:" + RESTRICTED_USER, "*", operation, AclPermissionType.ALLOW));
    }

    /** Has the broker check rights, and know {@link #RESTRICTED_USER}. */
    static void authorize(Properties broker) {
        String accounts = "listener.name.broker.plain.sasl.jaas.config";
        broker.setProperty(
                accounts, broker.getProperty(accounts).replace(";", " user_%1$s=\"%1$s\";".formatted(RESTRICTED_USER)));
        broker.setProperty("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        broker.setProperty("super.users", "User:tidemark");
    }

    /** Deletes old records, as Kafka's retention would. */
    public void dropRecordsBefore(Map<TopicPartition, Long> offsets) {
        var cuts = offsets.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> RecordsToDelete.beforeOffset(each.getValue())));
        ask(admin -> admin.deleteRecords(cuts).all());
    }

    public void append(int partition, byte[] value) {
        try (var producer = new KafkaProducer<>(client(), new ByteArraySerializer(), new ByteArraySerializer())) {
            await(producer.send(new ProducerRecord<>(TOPIC, partition, null, value)));
        }
    }

    public Map<TopicPartition, Long> endOffsets() {
        Map<TopicPartition, OffsetSpec> all = IntStream.range(0, PARTITIONS)
                .boxed()
                .collect(toMap(each -> new TopicPartition(TOPIC, each), each -> OffsetSpec.latest()));
        return ask(admin -> admin.listOffsets(all).all()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().offset()));
    }

    /** The different formats of the records that the topic has now. */
    public Set<Integer> recordFormats() {
        Map<TopicPartition, Long> ends = endOffsets();
        Set<Integer> formats = new TreeSet<>();
        try (var consumer = new KafkaConsumer<>(client(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            ends.forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofSeconds(1))
                            .forEach(record -> formats.add((int) record.value()[FORMAT_BYTE]));
                }
            });
        }
        return formats;
    }

    @Override
    boolean answers() {
        return !ask(admin -> admin.describeCluster().nodes()).isEmpty();
    }

    @Override
    List<ProcessHandle> writers() {
        return process.handle().stream().toList();
    }

    private <T> T ask(Function<Admin, Future<T>> call) {
        try (Admin admin = Admin.create(client())) {
            return await(call.apply(admin));
        }
    }

    private Map<String, Object> client() {
        Map<String, Object> client = new HashMap<>();
        settings().forEach((key, value) -> client.put(key.substring("kafka.".length()), value));
        return client;
    }

    private static <T> T await(Future<T> call) {
        try {
            return call.get(TIMEOUT_SECONDS, SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw new IllegalStateException("Kafka refused", e);
        }
    }
}
