package io.tidemark.faults.cluster;

import io.tidemark.servers.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** PostgreSQL, which its host process starts again a second after it dies. */
public final class Postgres extends ServerProcess {
    static final String REPLICATION = "-c wal_level=replica -c max_wal_senders=2 -c wal_keep_size=256MB";

    private final Workspace workspace;
    private final int port;
    /** Where its standby listens. The services' URL names both ports, and each failover swaps them. */
    private final int otherPort;

    private final int generation;

    static Postgres start(Workspace workspace) throws IOException {
        var postgres = new Postgres(workspace, workspace.port(), workspace.port(), 1);
        postgres.process.start();
        return postgres;
    }

    private Postgres(Workspace workspace, int port, int otherPort, int generation) throws IOException {
        super(workspace, "postgres-" + generation, 128, port);
        this.workspace = workspace;
        this.port = port;
        this.otherPort = otherPort;
        this.generation = generation;
        workspace.own(() -> {
            process.freeze();
            writers().forEach(ProcessHandle::destroyForcibly);
        });
    }

    /** {@code kill -9} of every process of the server, which stays down while {@code meanwhile} runs. */
    public void killDuring(Runnable meanwhile) {
        process.freeze();
        writers().forEach(ProcessHandle::destroyForcibly);
        meanwhile.run();
        process.thaw();
        awaitReady();
    }

    public void readOnlyDuring(Runnable meanwhile) {
        try (var sql = new AdminSession(disk.folder())) {
            sql.readOnlyDuring(meanwhile);
        }
    }

    /** Returns once the standby is streaming. */
    public Postgres startStandby() throws IOException {
        var standby = new Postgres(workspace, otherPort, port, generation + 1);
        BaseBackup.take(disk.folder(), standby.disk.folder(), port);
        standby.process.start();
        standby.awaitReady();
        Wait.until(
                "the standby streams",
                () -> run("SELECT state FROM pg_stat_replication").equals("streaming"));
        return standby;
    }

    /** Lets this standby fall behind. */
    public void stopStreaming() {
        run("ALTER SYSTEM RESET primary_conninfo");
        run("SELECT pg_reload_conf()");
        Wait.until(
                "the standby stops streaming",
                () -> run("SELECT pid FROM pg_stat_wal_receiver").isEmpty());
    }

    void promote() {
        if (!run("SELECT pg_promote()").equals("t")) {
            throw new IllegalStateException("The standby was not promoted. See " + process.log());
        }
    }

    /** Stops every process of the server with its sockets open, which is how a machine that has lost power looks. */
    public void freeze() {
        process.freeze();
        writers().forEach(each -> Workspace.run("sh", "-c", "kill -STOP " + each.pid()));
    }

    /** {@code kill -9}, for good. */
    public void destroy() {
        process.freeze();
        writers().forEach(ProcessHandle::destroyForcibly);
        process.close();
        Wait.until("the server's files can be deleted", () -> {
            PathUtils.cleanDirectory(disk.folder());
            return true;
        });
    }

    public StoredData storedData() {
        return workspace.own(new StoredData(new AdminSession(disk.folder(), "tidemark")));
    }

    /** For release 0.1, which reads neither a second host nor a password in the URL. */
    Map<String, String> settingsWithOneHost() {
        return super.settings();
    }

    /** One URL, as a provider prints it, with both ports and the password. */
    @Override
    Map<String, String> settings() {
        Map<String, String> own = super.settings();
        String url = "postgres://%s:%s@127.0.0.1:%d,127.0.0.1:%d/tidemark"
                .formatted(
                        own.get("tidemark.database.user"),
                        own.get("tidemark.database.password"),
                        Math.min(port, otherPort),
                        Math.max(port, otherPort));
        return Map.of("tidemark.database.url", url);
    }

    private String run(String statement) {
        try (var sql = new AdminSession(disk.folder())) {
            return sql.run(statement);
        }
    }

    @Override
    boolean answers() throws IOException, SQLException {
        try (Connection connection = EmbeddedPostgres.runningIn(disk.folder()).connect()) {
            return connection.isValid(0);
        }
    }

    @Override
    List<ProcessHandle> writers() {
        return processesIn(disk.folder());
    }

    /** The server that runs in a data folder, and then its backends. */
    static List<ProcessHandle> processesIn(Path folder) {
        Path cluster = folder.resolve("postgresql");
        try {
            long pid = Long.parseLong(
                    Files.readAllLines(cluster.resolve("postmaster.pid")).get(0));
            return ProcessHandle.of(pid).stream()
                    // The number in a dead server's file may be another process's by now.
                    .filter(server -> server.info().commandLine().orElse("").contains(cluster.toString()))
                    .flatMap(server -> Stream.concat(Stream.of(server), server.children()))
                    .toList();
        } catch (IOException | IndexOutOfBoundsException notRunning) {
            return List.of();
        }
    }
}
