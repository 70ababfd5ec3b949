package io.tidemark.integration.lifecycle;

import static io.tidemark.integration.harness.TestSite.asAdmin;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import io.tidemark.integration.harness.TestSite;
import io.tidemark.service.access.SiteDirectory;
import io.tidemark.storage.postgres.catalog.SiteStore;
import io.tidemark.testing.quarkus.TestClock;
import jakarta.enterprise.inject.spi.CDI;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.microprofile.config.ConfigProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What PostgreSQL no longer has, the disk cache's files do not have either. */
@QuarkusTest
class DiskCachePurgeTest {
    private final TestClock clock;
    private final String user = UUID.randomUUID().toString();
    private final String page = "/" + UUID.randomUUID();
    private final String otherUser = UUID.randomUUID().toString();
    private TestSite site;

    DiskCachePurgeTest(TestClock clock) {
        this.clock = clock;
    }

    /** The user is only in a segment. The page is in rollups too. */
    @BeforeEach
    void viewASite() throws IOException {
        site = TestSite.create()
                .send(Collections.nCopies(300, Map.of("time", "2025-06-10T10:00:00Z", "user", user, "url", page)))
                .send(Collections.nCopies(300, Map.of("time", "2025-07-10T10:00:00Z", "user", otherUser, "url", "/")))
                .awaitSettled();
        view("user");
        view("page");
        assertThat(cachedText()).contains(user, page, otherUser);
    }

    @Test
    void erasureRemovesItsEventsBeforeItAnswersAndLeavesOtherDays() throws IOException {
        erase("user", user);

        assertThat(cachedText()).doesNotContain(user, page).contains(otherUser);
    }

    @Test
    void expiryRemovesRawEventsAndALaterErasureTheRollups() throws IOException {
        clock.advance(Duration.ofHours(25));
        site.update(Map.of("retention", Map.of("raw_days", 30)));

        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(cachedText()).doesNotContain(user, otherUser));

        view("page");
        assertThat(cachedText()).contains(page);
        erase("page", page);
        assertThat(cachedText()).doesNotContain(page);
    }

    @Test
    void deletingASiteRemovesItsFilesBeforeItAnswers() throws IOException {
        asAdmin().delete(site.path("")).then().statusCode(204);

        assertThat(cachedText()).doesNotContain(user, page, otherUser);
    }

    @Test
    void siteThatAnotherReplicaDeletedIsSweptAway() throws SQLException {
        long id = DatabaseInspector.idOf(site);
        SiteStore store = CDI.current().select(SiteStore.class).get();
        store.delete(
                CDI.current().select(SiteDirectory.class).get().byId(id).join().orElseThrow());

        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(cachedText()).doesNotContain(user, page, otherUser));
    }

    private void view(String field) {
        site.rows(Map.of("period", "all", "metrics", List.of("events"), "group_by", List.of(field)));
    }

    private void erase(String field, String value) {
        var filter = Map.of("field", field, "op", "in", "values", List.of(value));
        asAdmin()
                .body(Map.of("period", "all", "filters", List.of(filter)))
                .post(site.path("/erase"))
                .then()
                .statusCode(200);
    }

    private static String cachedText() throws IOException {
        return textOf(new File(ConfigProvider.getConfig().getValue("tidemark.query.cache-dir", String.class)));
    }

    private static String textOf(File folder) throws IOException {
        StringBuilder text = new StringBuilder();
        for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
            try {
                text.append(file.isDirectory() ? textOf(file) : Files.readString(file.toPath(), ISO_8859_1));
            } catch (NoSuchFileException swept) {
                // It holds nothing any more.
            }
        }
        return text.toString();
    }
}
