package io.tidemark.faults.cluster;

import java.nio.file.Files;
import java.nio.file.Path;

/** The releases whose services a cluster can run. */
public enum Release {
    /** What this checkout builds. */
    CURRENT(Workspace.HOME, "mvn package"),
    /** Release 0.1, which is commit f523ec3. */
    OLD(Workspace.TARGET.resolve("release-0.1"), "testing/faults/build-release-0.1");

    private final Path home;
    private final String buildCommand;

    Release(Path home, String buildCommand) {
        this.home = home;
        this.buildCommand = buildCommand;
    }

    public boolean isBuilt() {
        return Files.isDirectory(home);
    }

    /** The path of the jar that starts a module. */
    String application(String module) {
        Path jar = home.resolve(module).resolve("target/quarkus-app/quarkus-run.jar");
        if (Files.notExists(jar)) {
            throw new IllegalStateException("%s is missing. Build it with '%s'.".formatted(jar, buildCommand));
        }
        return jar.toString();
    }
}
