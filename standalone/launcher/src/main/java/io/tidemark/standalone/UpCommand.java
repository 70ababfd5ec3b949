package io.tidemark.standalone;

import io.tidemark.servers.DataFolder;
import io.tidemark.servers.Loopback;
import io.tidemark.servers.ServerException;
import io.tidemark.servers.Servers;
import io.tidemark.standalone.demo.Demo;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts the servers, then the services, and on Ctrl-C stops them in the opposite order. */
@Command(name = "up", description = "Run Tidemark, with its own PostgreSQL and Kafka, until Ctrl-C.")
final class UpCommand implements Callable<Integer> {
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(15);
    private static final String TOKEN_VARIABLE = "TIDEMARK_ADMIN_TOKEN";
    private static final String TOKEN_FILE = "admin-token";

    @Option(names = "--demo", description = "Add the public site 'demo', with a year of traffic that keeps flowing.")
    private boolean demo;

    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port; 0 takes a free one (default: 8080).")
    private int port = 8080;

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on (default: 127.0.0.1).")
    private String host = Loopback.HOST;

    @Mixin
    private DataOption data;

    @Override
    public Integer call() throws IOException {
        try (var exit = new ExitGuard();
                DataFolder folder = DataFolder.lock(data.path())) {
            Path urlFile = folder.resolve("url");
            Files.deleteIfExists(urlFile);
            HttpAddress address = HttpAddress.probe(host, port);
            String token = adminToken(folder);
            System.out.println("Starting Tidemark in " + data.path());
            try (Servers servers = Servers.start(folder)) {
                if (!exit.requested()) {
                    folder.write("url", address.url().toString());
                    serve(servers, folder, address, token);
                }
            } finally {
                Files.deleteIfExists(urlFile);
            }
            System.out.println("Tidemark has stopped.");
            return 0;
        }
    }

    private void serve(Servers servers, DataFolder folder, HttpAddress address, String token) throws IOException {
        var settings = new HashMap<>(servers.settings());
        settings.put("tidemark.admin-token", token);
        settings.put("tidemark.salt-secrets", saltSecrets(folder));
        if (System.getenv("TIDEMARK_QUERY_CACHE_DIR") == null) {
            settings.put("tidemark.query.cache-dir", folder.resolve("cache").toString());
        }
        settings.put("tidemark.topic.name", BacklogCheck.TOPIC);
        settings.put("tidemark.vital-threads", "${tidemark.service-threads}," + Servers.VITAL_THREADS);
        settings.put("quarkus.http.host", address.host());
        settings.put("quarkus.http.port", Integer.toString(address.port()));
        settings.put("quarkus.log.file.enabled", "true");
        settings.put("quarkus.log.file.path", folder.resolve("tidemark.log").toString());
        Services.run(
                settings,
                () -> announceReady(folder, address, token),
                // Events left in Kafka are safe, but a backup of the stopped folder would lack them.
                () -> new BacklogCheck(servers).awaitStored(DRAIN_TIMEOUT));
    }

    private void announceReady(DataFolder folder, HttpAddress address, String token)
            throws IOException, InterruptedException {
        Optional<URI> dashboard = demo ? Optional.of(Demo.start(address.url(), token, folder)) : Optional.empty();
        String signIn;
        if (System.getenv(TOKEN_VARIABLE) != null) {
            signIn = "with the token in " + TOKEN_VARIABLE;
        } else if (Boolean.getBoolean("tidemark.terminal")) {
            signIn = "with the admin token " + token;
        } else {
            // The output may be going to a log, so do not print the token.
            signIn = "with the token in " + folder.resolve(TOKEN_FILE);
        }
        System.out.printf("%nTidemark is ready at %s%n%n", address.url());
        dashboard.ifPresent(url -> System.out.printf("  Demo      %s%n", url));
        System.out.printf("  Sign in   %s%n  Stop      with Ctrl-C%n%n", signIn);
    }

    /**
     * The secrets from the environment come first, since they keep the secret out of the data folder. The folder's own
     * follows.
     */
    private static String saltSecrets(DataFolder folder) throws IOException {
        return System.getenv().getOrDefault("TIDEMARK_SALT_SECRETS", "") + "," + folder.secret("salt-secret");
    }

    private static String adminToken(DataFolder folder) throws IOException {
        String given = System.getenv(TOKEN_VARIABLE);
        if (given != null && given.isBlank()) {
            throw new ServerException(
                    TOKEN_VARIABLE + " is empty. Give it a long secret, or unset it to have one made.");
        }
        return given != null ? given : folder.secret(TOKEN_FILE);
    }
}
