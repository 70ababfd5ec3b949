package io.tidemark.faults.load;

import io.tidemark.faults.client.DeploymentClient;
import io.tidemark.faults.cluster.Deployment;
import io.tidemark.faults.cluster.Replica;
import io.tidemark.faults.cluster.Wait;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Sends new, late and repeated events, and watches the answers, until {@link #finish} is called. */
public final class LoadGenerator implements AutoCloseable {
    /** A site without events. Its status says "settled" as soon as the other sites' events are stored. */
    public static final String IDLE_SITE = "idle";

    private static final int SENDERS = 3;
    private static final int RETRY_MILLIS = 300;
    private static final int CHECK_INTERVAL_MILLIS = 200;

    private final Deployment deployment;
    private final DeploymentClient api;
    private final LoadLedger ledger;
    private final int eventsPerSecond;
    private final Semaphore sending = new Semaphore(SENDERS, true);
    private final Lock watching = new ReentrantLock(true);
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicLong answersChecked = new AtomicLong();
    private volatile boolean finishing;

    public LoadGenerator(Deployment deployment, long seed, int eventsPerSecond) {
        this.deployment = deployment;
        this.api = new DeploymentClient(deployment.url());
        this.ledger = new LoadLedger(seed);
        this.eventsPerSecond = eventsPerSecond;
        api.createSite(IDLE_SITE, ZoneId.of("UTC"));
        LoadedSite.ALL.forEach(site -> api.createSite(site.id(), site.zone()));
        for (int i = 0; i < SENDERS; i++) {
            repeat(this::sendNext);
        }
        List<AnswerWatcher> watchers = LoadedSite.ALL.stream()
                .map(site -> new AnswerWatcher(api, ledger, site))
                .toList();
        repeat(() -> watchers.forEach(this::check));
    }

    public DeploymentClient api() {
        return api;
    }

    public LoadLedger ledger() {
        return ledger;
    }

    public long answersChecked() {
        return answersChecked.get();
    }

    /** Returns once ingest has acknowledged that many more events. */
    public void awaitMore(long events) {
        long goal = ledger.acknowledgedEvents() + events;
        Wait.until("ingest accepts events", () -> ledger.acknowledgedEvents() >= goal);
    }

    /** Stops sending, and waits until all that was sent is stored. */
    public void pause() {
        Wait.until("the senders pause", () -> sending.tryAcquire(SENDERS, 1, TimeUnit.MINUTES));
        api.awaitSettled(IDLE_SITE);
    }

    public void resume() {
        sending.release(SENDERS);
    }

    /** Suspends the checks during a fault that may hide stored events for a while. Afterwards they must all be back. */
    public void withoutWatching(Runnable meanwhile) {
        watching.lock();
        try {
            meanwhile.run();
        } finally {
            watching.unlock();
        }
    }

    /** Pauses the load, and compares what one replica of the query service has with the ledger. */
    public Audit.Result audit(Replica replica) throws IOException, InterruptedException {
        pause();
        try {
            return new Audit(new DeploymentClient(replica.url()), ledger).run();
        } finally {
            resume();
        }
    }

    /** Ends the load, and compares all that Tidemark has with the ledger. */
    public Audit.Result finish() throws IOException, InterruptedException {
        pause();
        close();
        for (Thread thread : threads) {
            thread.join();
        }
        return new Audit(api, ledger).run();
    }

    private void sendNext() {
        long start = System.currentTimeMillis();
        if (!tryToSend()) {
            return;
        }
        GeneratedBatch batch = ledger.open(deployment.now().toEpochMilli());
        try {
            send(batch);
            ledger.repeat().ifPresent(this::send);
        } finally {
            sending.release();
        }
        Wait.millis(start + 1000L * SENDERS * batch.size() / eventsPerSecond - System.currentTimeMillis());
    }

    private boolean tryToSend() {
        try {
            return sending.tryAcquire(RETRY_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Interrupted", e);
        }
    }

    private void send(GeneratedBatch batch) {
        String body = batch.ndjson();
        do {
            DeploymentClient.Reply reply = api.sendEvents(batch.site().id(), body);
            if (ledger.succeeded(reply)) {
                if (reply.json().path("accepted").asInt() != batch.size()) {
                    ledger.report("Ingest answered " + reply + " to " + batch);
                }
                ledger.acknowledge(batch);
                return;
            }
            Wait.millis(RETRY_MILLIS);
        } while (batch.hasIds() && !finishing);
    }

    private void check(AnswerWatcher watcher) {
        long start = System.currentTimeMillis();
        if (checkUnlessSuspended(watcher)) {
            answersChecked.incrementAndGet();
            // Scans grow with the data, and must leave the processors some time for the rest.
            Wait.millis(2 * (System.currentTimeMillis() - start));
        }
        Wait.millis(CHECK_INTERVAL_MILLIS);
    }

    private boolean checkUnlessSuspended(AnswerWatcher watcher) {
        watching.lock();
        try {
            return watcher.check();
        } finally {
            watching.unlock();
        }
    }

    private void repeat(Runnable step) {
        Thread thread = new Thread(() -> {
            while (!finishing) {
                step.run();
            }
        });
        thread.setUncaughtExceptionHandler((failed, cause) -> ledger.report("The load itself failed: " + cause));
        thread.setDaemon(true);
        thread.start();
        threads.add(thread);
    }

    @Override
    public void close() {
        finishing = true;
    }
}
