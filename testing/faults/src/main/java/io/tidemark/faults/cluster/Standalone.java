package io.tidemark.faults.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code tidemark up} runs: everything in one process, with PostgreSQL beside it. */
public final class Standalone implements Deployment {
    private final Path data;
    private final ThreadErrorInjector debugger;
    private final Replica replica;

    public Standalone(Workspace workspace) {
        this(workspace, List.of("-XX:+UseSerialGC"), Map.of());
    }

    /** With the collector and the compilers that {@code ./tidemark} uses, which decide how much fits in the heap. */
    public static Standalone asLaunched(Workspace workspace, Map<String, String> settings) {
        return new Standalone(
                workspace, List.of("-XX:+UseParallelGC", "-XX:NewRatio=4", "-XX:TieredStopAtLevel=4"), settings);
    }

    private Standalone(Workspace workspace, List<String> options, Map<String, String> settings) {
        int port = workspace.port();
        this.data = workspace.scratch("standalone");
        this.debugger = new ThreadErrorInjector(workspace.port());
        List<String> arguments = new ArrayList<>(options);
        arguments.addAll(List.of(
                debugger.option(),
                "-jar",
                Release.CURRENT.application("standalone/launcher"),
                "up",
                "--port=" + port,
                "--data=" + data));
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("TIDEMARK_ADMIN_TOKEN", ADMIN_TOKEN);
        var process = new SupervisedProcess(
                Workspace.java(Service.HEAP_MEGABYTES, arguments.toArray(String[]::new)),
                () -> environment,
                workspace.logs().resolve("standalone.log"));
        workspace.own(this::killPostgres);
        this.replica = workspace.own(new Replica(process, URI.create("http://127.0.0.1:" + port)));
        replica.awaitReady();
    }

    /** {@code kill -9}, of the Java process alone or of its PostgreSQL too, and then the same command again. */
    public void killAndRestart(boolean postgresToo) {
        replica.process().freeze();
        if (postgresToo) {
            killPostgres();
        }
        replica.process().kill();
        replica.process().start();
        replica.awaitReady();
    }

    public void readOnlyDuring(Runnable meanwhile) {
        try (var sql = new AdminSession(data)) {
            sql.readOnlyDuring(meanwhile);
        }
    }

    /** Throws an {@link OutOfMemoryError} into each thread whose name matches. */
    public void throwInto(String threadPattern) throws IOException {
        debugger.throwInto(threadPattern);
    }

    /** Kills a thread that it cannot do without, and returns once it has exited by itself and been started again. */
    public void killVitalThread(String threadPattern) throws IOException {
        int before = replica.process().crashes();
        throwInto(threadPattern);
        Wait.until("the standalone exits", () -> replica.process().crashes() > before);
        replica.awaitReady();
    }

    /** The standalone's process and its readiness probe. */
    public Replica replica() {
        return replica;
    }

    /** {@code kill -9}. The standalone starts it again. */
    public void killPostgres() {
        Postgres.processesIn(data).forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public URI url() {
        return replica.url();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }
}
