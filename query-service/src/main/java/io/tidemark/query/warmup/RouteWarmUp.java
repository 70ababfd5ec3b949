package io.tidemark.query.warmup;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.vertx.http.runtime.VertxHttpRecorder;
import io.tidemark.engine.cache.ManifestCache;
import io.tidemark.engine.warmup.WarmUpRequests;
import io.tidemark.model.site.Site;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.model.time.TimeRange;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.service.config.Secrets;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.HttpServer;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/**
 * Sends queries to this process's own routes, which loads the code between the socket and the engine, and between the
 * engine and PostgreSQL. The real port is not open yet, so the routes get a temporary one on the loopback address.
 *
 * <p>A query needs a site, and any will do. It asks about a day long before there were events, and the site's manifest
 * is forgotten again, so that site gains nothing over the others.
 */
@Singleton
class RouteWarmUp {
    private static final Logger LOG = Logger.getLogger(RouteWarmUp.class);
    private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
    private static final TimeRange EMPTY_DAY = new TimeRange(SiteCalendar.DAY_MILLIS, 2 * SiteCalendar.DAY_MILLIS);
    private static final int STEP_TIMEOUT_SECONDS = 5;

    private final Vertx vertx;
    private final SiteDirectory sites;
    private final ManifestCache manifests;
    private final String adminToken;

    RouteWarmUp(Vertx vertx, SiteDirectory sites, ManifestCache manifests, Config config) {
        this.vertx = vertx;
        this.sites = sites;
        this.manifests = manifests;
        this.adminToken = Secrets.adminToken(config);
    }

    /** Takes about that long. A failure only makes the first request slower, so it does not stop the start. */
    void run(Duration time) {
        long deadlineNanos = System.nanoTime() + time.toNanos();
        HttpServer server = vertx.createHttpServer().requestHandler(VertxHttpRecorder.getRootHandler());
        HttpClient client = vertx.createHttpClient();
        try {
            for (Site site : sites.all().join().stream().limit(1).toList()) {
                int port = await(server.listen(0, LOOPBACK)).actualPort();
                JsonNode batch = WarmUpRequests.over(EMPTY_DAY).get(1);
                do {
                    await(post(client, port, "/api/v1/sites/" + site.name() + "/queries", batch));
                    manifests.forget(site);
                } while (System.nanoTime() - deadlineNanos < 0);
            }
        } catch (CompletionException failure) {
            LOG.warnf("The routes could not be warmed up: %s", failure.getCause());
        } finally {
            client.close();
            server.close();
        }
    }

    private Future<?> post(HttpClient client, int port, String path, JsonNode body) {
        return client.request(HttpMethod.POST, port, LOOPBACK, path)
                .compose(request -> request.putHeader(HttpHeaders.AUTHORIZATION, "Bearer " + adminToken)
                        .putHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON)
                        .send(body.toString())
                        .expecting(HttpResponseExpectation.SC_OK)
                        .compose(HttpClientResponse::body));
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(STEP_TIMEOUT_SECONDS, SECONDS)
                .join();
    }
}
