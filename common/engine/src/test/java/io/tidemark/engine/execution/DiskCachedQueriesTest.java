package io.tidemark.engine.execution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.engine.disk.DiskCache;
import io.tidemark.engine.testing.InMemorySite;
import io.tidemark.engine.testing.SampleEvents;
import io.tidemark.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries on an engine that has a disk cache, beside one that has only its heap. */
class DiskCachedQueriesTest {
    /** Between them, these use every type of column and a rollup. */
    private static final List<String> QUERIES = Stream.of(
                    "'metrics': ['visitors', 'bounce_rate', 'visit_duration'], 'group_by': ['page']",
                    "'metrics': ['visits'], 'group_by': ['channel', 'exit_page']",
                    "'metrics': ['visitors'], 'group_by': ['country'], 'filters': [{'field': 'page', 'op': 'glob', 'values': ['/p*']}]",
                    "'metrics': ['pageviews'], 'group_by': ['page'], 'filters': [{'field': 'country', 'op': 'in', 'values': ['DE']}]",
                    "'metrics': ['users', 'error_rate', 'p50(duration_ms)', 'sum(duration_ms)', 'sum(props.absent)'], 'interval': 'hour'")
            .map(members -> "{'from': '2026-03-01', 'to': '2026-03-03', " + members + "}")
            .toList();

    @TempDir
    private Path folder;

    private final InMemorySite site = new InMemorySite().load(SampleEvents.twoDays());

    @Test
    void restartedEngineAnswersFromItsFilesAlone() throws IOException {
        site.rollUp("2026-03-01");
        List<List<String>> fromHeap = answers();
        assertThat(fromHeap).allMatch(rows -> !rows.isEmpty());

        try (DiskCache disk = open(1 << 20)) {
            site.restart(disk);
            assertThat(answers()).isEqualTo(fromHeap);
        }
        String written = contents();
        try (DiskCache disk = open(1 << 20)) {
            site.restart(disk);
            assertThat(answers()).isEqualTo(fromHeap);
        }

        // Whatever is fetched and decoded is appended, so unchanged files show that nothing was.
        assertThat(contents()).isEqualTo(written).contains("visits:", "texts:page", "hours:", "events");
    }

    @Test
    void cacheWithoutRoomChangesNoAnswer() throws IOException {
        List<List<String>> fromHeap = answers();

        try (DiskCache disk = open(4_096)) {
            site.restart(disk);
            assertThat(answers()).isEqualTo(fromHeap);
            assertThat(answers()).isEqualTo(fromHeap);
            assertThat(disk.bytes()).isLessThanOrEqualTo(4_096);
        }
    }

    @Test
    void sweepLeavesOnlyWhatIsStillStored() throws IOException {
        try (DiskCache disk = open(1 << 20)) {
            site.restart(disk);
            site.rollUp("2026-03-01", "2026-03-02");
            answers();
            site.expireRawEvents("2026-03-01");

            disk.sweep(site.siteId(), site.manifest());

            assertThat(files().stream()
                            .map(file -> file.getFileName().toString().replaceAll("[-\\d]+$", "")))
                    .containsExactly("2026-03-01.day.", "2026-03-02.day.", "2026-03-02.segment.");
        }
    }

    private DiskCache open(long maxBytes) throws IOException {
        return new DiskCache(folder, maxBytes, new MemoryBudget(1 << 20));
    }

    private List<List<String>> answers() {
        return QUERIES.stream().map(site::rows).toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> path.getFileName().toString().startsWith("2026"))
                    .sorted()
                    .toList();
        }
    }

    private String contents() throws IOException {
        StringBuilder contents = new StringBuilder();
        for (Path file : files()) {
            contents.append(Files.readString(file, ISO_8859_1));
        }
        return contents.toString();
    }
}
