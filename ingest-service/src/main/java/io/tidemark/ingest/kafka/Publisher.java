package io.tidemark.ingest.kafka;

import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import io.tidemark.common.input.Problem;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Metadata;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** Writes events to Kafka. */
@Singleton
public final class Publisher {
    private static final int SHARED_BELOW_BYTES = 4 << 10;
    private static final long NANOS_A_PARTITION = 100_000_000;

    private final Emitter<byte[]> emitter;
    private final TopicWatch topic;
    private final GroupCommit groupCommit = new GroupCommit(this::send);
    private final ColumnPace pace = new ColumnPace();

    Publisher(
            @Channel("accepted-events") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> emitter,
            TopicWatch topic) {
        this.emitter = emitter;
        this.topic = topic;
    }

    /** Somewhere to collect a request's events. */
    public Records newRecords(long siteId, IntConsumer onEncoded) {
        int partitions = topic.partitions();
        // A busy site spreads over all partitions, yet requests of the same moment can share a record.
        int partitionWithoutId = Math.floorMod(siteId + System.nanoTime() / NANOS_A_PARTITION, partitions);
        return new Records(siteId, partitions, partitionWithoutId, onEncoded);
    }

    /** Completes when every replica in sync has every record. */
    public CompletableFuture<Void> publish(Records records) {
        ColumnPace.Turn turn = pace.admit(records.siteId(), records.fieldCount(), System.nanoTime());
        List<CompletableFuture<Void>> stored =
                records.isSmallerThan(SHARED_BELOW_BYTES) ? groupCommit.add(records) : send(records.encodeAll(), turn);
        return CompletableFuture.allOf(stored.toArray(CompletableFuture<?>[]::new));
    }

    private List<CompletableFuture<Void>> send(List<Records.Encoded> records, ColumnPace.Turn turn) {
        if (turn.equals(ColumnPace.Turn.AT_ONCE)) {
            return records.stream().map(this::send).toList();
        }
        // On the timer's one thread, which keeps them in order.
        return IntStream.range(0, records.size())
                .mapToObj(i -> CompletableFuture.completedFuture(records.get(i))
                        .thenComposeAsync(
                                this::send,
                                delayedExecutor(turn.delayOf(i, records.size()), NANOSECONDS, Runnable::run)))
                .toList();
    }

    private CompletableFuture<Void> send(Records.Encoded record) {
        CompletableFuture<Void> stored = new CompletableFuture<>();
        Metadata destination = Metadata.of(OutgoingKafkaRecordMetadata.builder()
                .withPartition(record.partition())
                .build());
        try {
            emitter.send(Message.of(
                    record.value(),
                    destination,
                    () -> {
                        stored.complete(null);
                        return CompletableFuture.completedFuture(null);
                    },
                    failure -> {
                        stored.completeExceptionally(unconfirmed(failure));
                        return CompletableFuture.completedFuture(null);
                    }));
        } catch (IllegalStateException closed) {
            stored.completeExceptionally(unconfirmed(closed));
        }
        return stored;
    }

    private static Problem unconfirmed(Throwable cause) {
        return new Problem(
                Problem.Code.UNAVAILABLE,
                "Kafka did not confirm the events (" + cause.getClass().getSimpleName() + "). Some may be stored:"
                        + " send them again with ids, and each counts once.");
    }
}
