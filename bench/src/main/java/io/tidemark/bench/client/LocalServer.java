package io.tidemark.bench.client;

import io.tidemark.bench.measure.Work;
import io.tidemark.servers.DatabaseAddress;
import io.tidemark.servers.EmbeddedPostgres;
import io.tidemark.servers.Loopback;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A Tidemark that the benchmark starts itself, with {@code ./tidemark up} as a user would. */
public final class LocalServer implements AutoCloseable {
    private static final Path LOG = AdminClient.HOME.resolve("bench/target/server.log");
    private static final double MAX_IDLE_CORES = 0.15;

    private final Path data;
    private final int port;
    private final AdminClient tidemark;
    private String heap;
    private Process process;

    public LocalServer(Path data, int port, String heap) throws IOException {
        this.data = data;
        this.port = port;
        this.tidemark = new AdminClient(
                URI.create("http://" + Loopback.HOST + ":" + port),
                UUID.randomUUID().toString());
        Files.deleteIfExists(LOG);
        this.heap = heap;
        this.process = launch();
    }

    public AdminClient tidemark() {
        return tidemark;
    }

    public DatabaseAddress database() throws IOException {
        return EmbeddedPostgres.runningIn(data);
    }

    public void awaitReady() throws IOException, InterruptedException {
        while (!tidemark.isReady()) {
            if (process.waitFor(50, TimeUnit.MILLISECONDS)) {
                throw new IOException("Tidemark has stopped. The reason is at the end of " + LOG);
            }
        }
    }

    /**
     * Stops and starts everything: the services, Kafka and PostgreSQL. Returns the milliseconds from the start until
     * Tidemark is ready.
     */
    public double restart(String newHeap) throws Exception {
        close();
        heap = newHeap;
        return Work.millis(() -> {
            process = launch();
            awaitReady();
        });
    }

    /** As {@link #restart}, but Tidemark starts with an empty disk cache, as a new replica does. */
    public double restartWithoutDiskCache(String newHeap) throws Exception {
        close();
        PathUtils.deleteDirectory(data.resolve("cache"));
        return restart(newHeap);
    }

    /** Restarts, unless Tidemark is already running with this heap. */
    public void useHeap(String wanted) throws Exception {
        if (!wanted.equals(heap) || !process.isAlive()) {
            restart(wanted);
        }
    }

    /** Lets compaction, rollups and the JIT compiler finish, so that they slow neither the next round nor a peer. */
    public void awaitIdle(Duration timeout) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        double cores;
        do {
            cores = coresUsedOver(Duration.ofMillis(200));
        } while (cores > MAX_IDLE_CORES && System.nanoTime() < deadline);
    }

    /** How many cores the JVM and its PostgreSQL keep busy, on average. */
    public double coresUsedOver(Duration span) throws IOException, InterruptedException {
        Duration before = cpuTime();
        Thread.sleep(span.toMillis());
        return (double) cpuTime().minus(before).toNanos() / span.toNanos();
    }

    @Override
    public void close() throws IOException {
        tidemark.disconnect();
        process.destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join().destroyForcibly();
    }

    private Process launch() throws IOException {
        ProcessBuilder up = tidemark.command("up", "--port", Integer.toString(port), "--data", data.toString());
        up.environment().merge("TIDEMARK_JAVA_OPTS", "-Xmx" + heap, (given, limit) -> given + " " + limit);
        return up.redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(LOG.toFile()))
                .start();
    }

    private Duration cpuTime() throws IOException {
        String postmaster =
                Files.readAllLines(data.resolve("postgresql/postmaster.pid")).get(0);
        return Stream.concat(Stream.of(process.toHandle()), ProcessHandle.of(Long.parseLong(postmaster)).stream())
                .flatMap(parent -> Stream.concat(Stream.of(parent), parent.children()))
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
