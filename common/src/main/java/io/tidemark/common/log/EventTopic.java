package io.tidemark.common.log;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import io.tidemark.common.input.Problem;
import io.tidemark.common.runtime.CommonConfig;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The Kafka topic that carries events. Its methods block. */
public final class EventTopic implements AutoCloseable {
    /** Room for the largest event that ingest accepts, after a batch that was nearly full. */
    public static final int LARGEST_RECORD = 8 << 20;

    private static final int TIMEOUT_SECONDS = 10;
    /** Retention deletes whole segments, which a broker would otherwise keep open for a week. */
    private static final int SEGMENTS_KEPT = 12;

    private final CommonConfig.Topic config;
    private final Admin admin;

    /** One incarnation of the topic: deleted and created again, it has a new id and offsets start over. */
    public record Identity(String id, int partitions) {}

    public EventTopic(CommonConfig.Topic config, Map<String, Object> kafkaSettings) {
        Map<String, Object> settings = new HashMap<>(kafkaSettings);
        settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_SECONDS * 1000);
        settings.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_SECONDS * 1000);
        this.config = config;
        this.admin = Admin.create(settings);
    }

    public String name() {
        return config.name();
    }

    /** Describes the topic, creating it first if it is missing. */
    public Identity ensure() {
        try {
            TopicDescription topic = requireNonNull(
                    await(admin.describeTopics(List.of(name())).allTopicNames()).get(name()));
            return new Identity(topic.topicId().toString(), topic.partitions().size());
        } catch (UnknownTopicOrPartitionException e) {
            return create();
        }
    }

    /** By partition, the offset that the next record will get. */
    public Map<Integer, Long> endOffsets(Identity topic) {
        return offsets(partitions(topic), partition -> OffsetSpec.latest());
    }

    /** By partition, the oldest offset that Kafka still has. */
    public Map<Integer, Long> startOffsets(Identity topic) {
        return offsets(partitions(topic), partition -> OffsetSpec.earliest());
    }

    /**
     * By partition, the first offset that is not stored. That is the position's own, unless Kafka has lost its tail and
     * put newer records at offsets that the position has passed.
     */
    public Map<Integer, Long> firstUnstored(Collection<Integer> partitions, Map<Integer, Position> positions) {
        Function<Integer, Position> stored = partition -> positions.getOrDefault(partition, Position.START);
        Map<Integer, Long> newer = offsets(
                partitions,
                partition -> OffsetSpec.forTimestamp(stored.apply(partition).newestTime() + 1));
        return newer.entrySet().stream().collect(toMap(Map.Entry::getKey, first -> {
            long next = stored.apply(first.getKey()).next();
            return first.getValue() < 0 ? next : Math.min(next, first.getValue());
        }));
    }

    private static List<Integer> partitions(Identity topic) {
        return IntStream.range(0, topic.partitions()).boxed().toList();
    }

    private Map<Integer, Long> offsets(Collection<Integer> partitions, Function<Integer, OffsetSpec> which) {
        Map<TopicPartition, OffsetSpec> wanted =
                partitions.stream().collect(toMap(partition -> new TopicPartition(name(), partition), which));
        return await(admin.listOffsets(wanted).all()).entrySet().stream()
                .collect(toMap(
                        each -> each.getKey().partition(),
                        each -> each.getValue().offset()));
    }

    private Identity create() {
        NewTopic topic = new NewTopic(
                        name(), config.partitions(), config.replicas().orElse((short) -1))
                .configs(Map.of(
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(LARGEST_RECORD),
                        TopicConfig.RETENTION_MS_CONFIG,
                                String.valueOf(config.retention().toMillis()),
                        TopicConfig.SEGMENT_MS_CONFIG,
                                String.valueOf(config.retention().toMillis() / SEGMENTS_KEPT),
                        TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
        try {
            String id =
                    await(admin.createTopics(List.of(topic)).topicId(name())).toString();
            return new Identity(id, config.partitions());
        } catch (TopicExistsException e) {
            return ensure();
        }
    }

    private static <T> T await(Future<T> call) {
        try {
            return call.get(TIMEOUT_SECONDS, SECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException missing) {
                throw missing;
            }
            if (e.getCause() instanceof TopicExistsException exists) {
                throw exists;
            }
            throw unavailable(String.valueOf(e.getCause()));
        } catch (TimeoutException e) {
            throw unavailable("no answer in " + TIMEOUT_SECONDS + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("interrupted");
        }
    }

    private static Problem unavailable(String reason) {
        return new Problem(Problem.Code.UNAVAILABLE, "Kafka is not available (" + reason + "). Try again shortly.");
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
