package io.tidemark.ingest.http;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.configuration.MemorySize;
import io.tidemark.common.input.Problem;
import io.tidemark.ingest.IngestConfig;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes that requests hold between arriving and being acknowledged. This is the only queue. */
@Singleton
public final class MemoryBudget {
    private static final int HEAP_SHARE = 6;
    /** Each request's first bytes come from a reserve, so that an import cannot lock out a website's visitors. */
    private static final int FROM_RESERVE = 32 << 10;

    private final long capacity;
    private final AtomicLong reserveUsed = new AtomicLong();
    private final AtomicLong restUsed = new AtomicLong();

    @Inject
    MemoryBudget(IngestConfig config, MeterRegistry meters) {
        this(config.memory()
                .map(MemorySize::asLongValue)
                .orElse(Runtime.getRuntime().maxMemory() / HEAP_SHARE));
        Gauge.builder("tidemark.ingest.held", () -> reserveUsed.get() + restUsed.get())
                .baseUnit("bytes")
                .description("Memory held by requests that are not yet in Kafka")
                .register(meters);
    }

    /** The reserve is another quarter of {@code capacity}. */
    public MemoryBudget(long capacity) {
        this.capacity = capacity;
    }

    public Lease lease() {
        return new Lease();
    }

    /** One request's share. */
    public final class Lease implements AutoCloseable {
        private long ofReserve;
        private long ofRest;

        private long limit = capacity / 2;

        private Lease() {}

        /** Arriving bodies get only half. If they could take all, none would have room left to be worked on. */
        public synchronized void beginWork() {
            limit = capacity;
        }

        /** Takes more, or refuses the request. One that is nearly alone always fits, or it could never be sent. */
        public synchronized void take(long bytes) {
            long first = Math.min(bytes, FROM_RESERVE - ofReserve);
            long rest = bytes - first;
            ofReserve += first;
            ofRest += rest;
            boolean reserveFull = first > 0 && reserveUsed.addAndGet(first) > capacity / 4;
            long used = rest > 0 ? restUsed.addAndGet(rest) : 0;
            if (reserveFull || (used > limit && used - ofRest > capacity / 16)) {
                close();
                throw new Problem(
                        Problem.Code.TOO_MANY_REQUESTS,
                        "Events are arriving faster than they can be stored, and none of these was."
                                + " Send them again shortly.");
            }
        }

        public synchronized long held() {
            return ofReserve + ofRest;
        }

        /** Gives back all but that much. */
        public synchronized void shrinkTo(long bytes) {
            long reserve = Math.min(ofReserve, bytes);
            long rest = Math.min(ofRest, bytes - reserve);
            reserveUsed.addAndGet(reserve - ofReserve);
            restUsed.addAndGet(rest - ofRest);
            ofReserve = reserve;
            ofRest = rest;
        }

        @Override
        public void close() {
            shrinkTo(0);
        }
    }
}
