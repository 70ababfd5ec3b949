package io.tidemark.faults;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.faults.cluster.Cluster;
import io.tidemark.faults.cluster.Release;
import io.tidemark.faults.cluster.Service;
import io.tidemark.faults.cluster.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The servers are real, so that the secret is the only thing missing. */
@Tag("slow")
class SecretsTest {
    private static Workspace workspace;
    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        workspace = new Workspace("secrets");
        cluster = new Cluster(workspace);
    }

    @AfterAll
    static void stop() {
        workspace.close();
    }

    @ParameterizedTest
    @CsvSource({
        "INGEST, TIDEMARK_ADMIN_TOKEN,",
        "QUERY, TIDEMARK_ADMIN_TOKEN, ' '",
        "ROLLUP, TIDEMARK_DATABASE_PASSWORD,",
        "QUERY, TIDEMARK_DATABASE_PASSWORD, ''"
    })
    void aServiceWithoutASecretRefusesToStartAndNamesIt(Service service, String secret, String blank)
            throws IOException, InterruptedException {
        Path log = workspace.logs().resolve(service + "-" + secret + ".log");
        var builder = new ProcessBuilder(service.command(Release.CURRENT))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(cluster.environment(service, Release.CURRENT, 0));
        builder.environment()
                .computeIfPresent(
                        "TIDEMARK_DATABASE_URL",
                        (name, url) -> secret.contains("DATABASE") ? url.replaceFirst(":[^:@]*@", "@") : url);
        builder.environment().compute(secret, (name, given) -> blank);

        Process process = builder.start();
        workspace.own(process::destroyForcibly);

        assertThat(process.waitFor(2, MINUTES)).isTrue();
        assertThat(process.exitValue()).isNotZero();
        assertThat(log).content().contains(secret + " is not set").doesNotContain("postgres://");
    }
}
