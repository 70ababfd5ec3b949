package io.tidemark.testing.quarkus;

import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.tidemark.servers.DatabaseAddress;
import io.tidemark.testing.TestServers;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/**
 * Starts a real PostgreSQL and a real Kafka, and points the application under test at them.
 *
 * <p>Quarkus looks for test resources only among a module's own test classes. So one class there must be annotated with
 * {@code @QuarkusTestResource(Backends.class)}, which then applies to every {@code @QuarkusTest} of the module.
 */
public final class Backends implements QuarkusTestResourceLifecycleManager {
    public static final String ADMIN_TOKEN = "admin-token-for-tests-only";

    /** The running application's database, for checking what the API does not show. */
    public static DatabaseAddress database() {
        Config config = ConfigProvider.getConfig();
        return new DatabaseAddress(
                config.getValue("tidemark.database.url", String.class),
                config.getValue("tidemark.database.user", String.class),
                config.getValue("tidemark.database.password", String.class));
    }

    /** The settings that a Kafka client needs to reach the running application's broker. */
    public static Map<String, Object> kafkaClient() {
        Config config = ConfigProvider.getConfig();
        var client = new HashMap<String, Object>();
        for (String name : config.getPropertyNames()) {
            if (name.matches("kafka\\.(bootstrap|security|sasl)\\..*")) {
                client.put(name.substring("kafka.".length()), config.getValue(name, String.class));
            }
        }
        return client;
    }

    @Override
    public Map<String, String> start() {
        var settings = new HashMap<>(TestServers.newDatabase().settings());
        settings.putAll(TestServers.newKafka());
        settings.put("tidemark.admin-token", ADMIN_TOKEN);
        settings.put("tidemark.query.warm-up", "0s");
        settings.put("tidemark.query.cache-dir", TestServers.newFolder().toString());
        return settings;
    }

    @Override
    public void stop() {
        TestServers.stop();
    }
}
