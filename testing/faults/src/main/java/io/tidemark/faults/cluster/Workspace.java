package io.tidemark.faults.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** One run's scratch folder, logs and ports. Closing it, or Ctrl-C, ends all that it owns. The logs stay. */
public final class Workspace implements AutoCloseable {
    public static final Path HOME =
            Path.of(System.getProperty("tidemark.home", ".")).toAbsolutePath().normalize();
    static final Path TARGET = HOME.resolve("testing/faults/target");

    private final Path scratch = Files.createTempDirectory("tidemark-faults").toRealPath();
    private final Path logs;
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    /** Below the ephemeral range, where an outgoing connection could take the port of a process that is down. */
    private int nextPort = Integer.getInteger("tidemark.first-port", 8200);

    public Workspace(String name) throws IOException {
        this.logs = Files.createDirectories(TARGET.resolve("logs").resolve(name));
        PathUtils.cleanDirectory(logs);
        own(() -> PathUtils.deleteDirectory(scratch));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public Path logs() {
        return logs;
    }

    public Path scratch(String name) {
        return scratch.resolve(name);
    }

    public synchronized <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    synchronized int port() {
        while (true) {
            try (var probe = new ServerSocket(nextPort++, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException ignored) {
                // The port is taken, so try the next.
            }
        }
    }

    /** A JVM that is cheap to start, and that dies rather than limps when its heap runs out. */
    static List<String> java(int heapMegabytes, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMegabytes + "m",
                "-Xms128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Runs a system tool, and says whether it succeeded. */
    static boolean run(String... command) {
        try {
            Process tool = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return tool.onExit().join().exitValue() == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        while (!owned.isEmpty()) {
            try {
                owned.pop().close();
            } catch (Exception e) {
                System.err.println("Cannot clean up: " + e);
            }
        }
    }
}
