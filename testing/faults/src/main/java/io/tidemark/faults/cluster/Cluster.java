package io.tidemark.faults.cluster;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The three services as separate processes behind a proxy, on a PostgreSQL and a Kafka of their own. */
public final class Cluster implements Deployment {
    private final Workspace workspace;
    private final Kafka kafka;
    private final URI url;
    private final Duration serversStart;
    private final Map<Service, List<Replica>> replicas = new ConcurrentHashMap<>();
    private final Map<String, String> overrides = new ConcurrentHashMap<>();
    private volatile Postgres postgres;
    private volatile Duration clockShift = Duration.ZERO;

    /** Starts the servers, and no service yet. */
    public Cluster(Workspace workspace) throws IOException {
        Instant start = Instant.now();
        this.workspace = workspace;
        this.postgres = Postgres.start(workspace);
        this.kafka = new Kafka(workspace);
        this.url = URI.create("http://127.0.0.1:" + workspace.port());
        workspace.own(new LoadBalancer(url.getPort(), this::replicas));
        postgres.awaitReady();
        kafka.awaitReady();
        this.serversStart = Duration.between(start, Instant.now());
    }

    /** An estimate, scaled from how long the servers took to start, so that it suits a slow or busy machine. */
    public Duration timeToStartServices() {
        return serversStart.multipliedBy(5);
    }

    /** Adds replicas of each service until there are that many, and waits until all are ready. */
    public void scaleTo(int count) {
        for (Service service : Service.values()) {
            while (replicas(service).size() < count) {
                add(service);
            }
        }
        awaitReady();
    }

    /** Stops a replica with SIGTERM, for good. Fails if it has ever exited by itself. */
    public void remove(Replica replica) {
        int crashes = replica.process().crashes();
        replica.process().terminate();
        replicas.values().forEach(all -> all.remove(replica));
        replica.close();
        if (crashes > 0) {
            throw new IllegalStateException(
                    "A replica exited by itself. See " + replica.process().log());
        }
    }

    /** Starts one more replica, and does not wait for it. */
    public Replica add(Service service) {
        return add(service, Release.CURRENT);
    }

    public Replica add(Service service, Release release) {
        int port = workspace.port();
        var process = new SupervisedProcess(
                service.command(release),
                () -> environment(service, release, port),
                workspace.logs().resolve(service.module() + "-" + port + ".log"));
        var replica = workspace.own(new Replica(process, URI.create("http://127.0.0.1:" + port)));
        replicas(service).add(replica);
        return replica;
    }

    /** What the manifests give a pod, with this cluster's addresses and secrets. */
    public Map<String, String> environment(Service service, Release release, int port) {
        Map<String, String> settings =
                new HashMap<>(release == Release.OLD ? postgres.settingsWithOneHost() : postgres.settings());
        settings.putAll(kafka.settings());
        settings.put("tidemark.admin-token", ADMIN_TOKEN);
        settings.put("tidemark.salt-secrets", "the-salt-secret-of-the-fault-suite");
        settings.put("tidemark.topic.partitions", String.valueOf(Kafka.PARTITIONS));
        settings.put("tidemark.topic.replicas", "1");
        settings.put("tidemark.query.warm-up", "0s");
        settings.put(
                "tidemark.query.cache-dir", workspace.scratch("query-cache").toString());
        settings.put("tidemark.clock-shift", clockShift.toString());
        settings.put("quarkus.http.host", "127.0.0.1");
        settings.put("quarkus.http.port", String.valueOf(port));
        settings.putAll(overrides);
        Map<String, String> environment = new HashMap<>(PodEnvironment.environment(service));
        settings.forEach(
                (key, value) -> environment.put(key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"), value));
        return environment;
    }

    /** For processes that start from now on. */
    public void set(String setting, String value) {
        overrides.put(setting, value);
    }

    /** Puts the clock of processes that start from now on forward, to that long before a midnight in UTC. */
    public void setClockBeforeMidnight(Duration lead) {
        Instant then = now().plus(lead);
        clockShift = clockShift.plus(
                Duration.between(then, then.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1))));
    }

    public void awaitReady() {
        replicas().forEach(Replica::awaitReady);
    }

    public List<Replica> replicas(Service service) {
        return replicas.computeIfAbsent(service, none -> new CopyOnWriteArrayList<>());
    }

    public List<Replica> replicas() {
        return replicas.values().stream().flatMap(List::stream).toList();
    }

    public void promote(Postgres standby) {
        standby.promote();
        postgres = standby;
    }

    /** The primary. */
    public Postgres postgres() {
        return postgres;
    }

    public Kafka kafka() {
        return kafka;
    }

    public Workspace workspace() {
        return workspace;
    }

    @Override
    public URI url() {
        return url;
    }

    @Override
    public Instant now() {
        return Instant.now().plus(clockShift);
    }
}
