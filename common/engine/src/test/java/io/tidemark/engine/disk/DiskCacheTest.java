package io.tidemark.engine.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.memory.MemoryBudget;
import io.tidemark.model.time.SiteCalendar;
import io.tidemark.storage.catalog.Manifest;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The disk cache's own promises, checked with entries that are plain text. */
class DiskCacheTest {
    private static final long SITE = 1;
    private static final long OTHER_SITE = 2;
    private static final long AMPLE = 1 << 20;
    private static final long BLOCK = 4_096;

    @TempDir
    private Path folder;

    private final List<DiskCache> caches = new ArrayList<>();

    private record Text(String name) implements EntryKey<ByteBuffer> {
        @Override
        public void write(ByteBuffer value, EntryWriter out) {
            out.putBytes(value);
        }

        @Override
        public ByteBuffer read(EntryReader in) {
            return in.getBytes();
        }
    }

    @AfterEach
    void stopAll() throws IOException {
        for (DiskCache cache : caches) {
            cache.close();
        }
        caches.clear();
    }

    @Test
    void entriesThatWereAddedOneByOneOutlastARestart() throws IOException {
        SiteFiles before = start(AMPLE).of(SITE, 1);
        put(before, 1, "a", "first");
        put(before, 1, "b", "second");
        stopAll();

        DiskCache after = start(AMPLE);

        assertThat(get(after.of(SITE, 1), 1, "a")).isEqualTo("first");
        assertThat(get(after.of(SITE, 1), 1, "b")).isEqualTo("second");
        assertThat(get(after.of(SITE, 1), 1, "c")).isNull();
        assertThat(get(after.of(OTHER_SITE, 1), 1, "a")).isNull();
        assertThat(after.bytes()).isEqualTo(BLOCK);
    }

    @Test
    void noChangedByteAndNoCutGivesAWrongValue() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);
        put(files, 1, "a", "first");
        put(files, 1, "b", "second");
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);
        int misses = 0;

        for (int offset = 0; offset < whole.length; offset++) {
            byte[] changed = whole.clone();
            changed[offset] ^= (byte) 0x81;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, offset))) {
                stopAll();
                Files.write(file, damaged);
                files = start(AMPLE).of(SITE, 1);
                assertThat(get(files, 1, "a")).isIn("first", null);
                String second = get(files, 1, "b");
                assertThat(second).isIn("second", null);
                misses += second == null ? 1 : 0;
                put(files, 1, "b", "second");
                assertThat(get(files, 1, "b")).isEqualTo("second");
            }
        }
        assertThat(misses).isGreaterThan(whole.length);
    }

    @Test
    void fileThatIsOverwrittenWhileMappedIsCheckedAgain() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);
        put(files, 1, "a", "first");
        File file = files().get(0).toFile();
        file.setLastModified(file.lastModified() - 1_000);
        assertThat(get(files, 1, "a")).isEqualTo("first");

        byte[] bytes = Files.readAllBytes(file.toPath());
        bytes[bytes.length - Long.BYTES] = 'w';
        Files.write(file.toPath(), bytes);

        assertThat(get(files, 1, "a")).isNull();
    }

    @Test
    void fileUnderAnotherNameIsNotBelieved() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);
        put(files, 1, "a", "first");
        Files.move(files().get(0), files().get(0).resolveSibling(day(2).toString()));

        assertThat(get(files, 2, "a")).isNull();
    }

    @Test
    void wholeFolderCanBeDeletedDuringARead() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);
        put(files, 1, "a", "first");

        try (CacheFile open = files.open(day(1))) {
            ByteBuffer view = open.view(new Text("a"));
            try (Stream<Path> all = Files.walk(folder)) {
                all.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            }
            assertThat(get(files, 1, "a")).isNull();
            assertThat(UTF_8.decode(view.duplicate()).toString()).isEqualTo("first");
        }

        assertThat(put(files, 1, "a", "first")).isTrue();
        assertThat(get(files, 1, "a")).isEqualTo("first");
        assertOnlyTheOwnerHasAccess();
    }

    @Test
    void failedWriteIsReportedAndLeavesNothing() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);
        put(files, 1, "a", "first");
        Path site = files().get(0).getParent();
        Files.delete(files().get(0));
        Files.delete(site);
        Files.createFile(site);

        assertThat(put(files, 1, "a", "first")).isFalse();
        assertThat(get(files, 1, "a")).isNull();
    }

    @Test
    void leastRecentlyViewedSiteLosesItsOldestDaysFirst() throws IOException {
        DiskCache cache = start(6 * BLOCK);
        IntStream.rangeClosed(1, 3).forEach(day -> put(cache.of(SITE, 1), day, "a", "x"));
        IntStream.rangeClosed(1, 3).forEach(day -> put(cache.of(OTHER_SITE, 1), day, "a", "x"));
        cache.of(SITE, 1);

        assertThat(put(cache.of(3, 1), 1, "a", "x")).isTrue();

        assertThat(daysOf(cache, SITE)).containsExactly(1, 2, 3);
        assertThat(daysOf(cache, OTHER_SITE)).containsExactly(3);
    }

    @Test
    void siteThatIsLargerThanTheCacheKeepsItsNewestDaysFromScanToScan() throws IOException {
        DiskCache cache = start(4 * BLOCK);

        for (int scan = 0; scan < 3; scan++) {
            IntStream.rangeClosed(1, 10).forEach(day -> put(cache.of(SITE, 1), day, "a", "x"));
            assertThat(files()).hasSizeLessThanOrEqualTo(4);
        }

        assertThat(daysOf(cache, SITE)).containsExactly(7, 8, 9, 10);
        assertThat(put(cache.of(SITE, 1), 11, "a", "x".repeat(5 * (int) BLOCK))).isFalse();
    }

    @Test
    void lowerBoundHoldsFromTheNextStart() throws IOException {
        DiskCache cache = start(AMPLE);
        IntStream.rangeClosed(1, 10).forEach(day -> put(cache.of(SITE, 1), day, "a", "x"));
        stopAll();

        assertThat(daysOf(start(2 * BLOCK), SITE)).containsExactly(9, 10);
    }

    @Test
    void queryThatBeganBeforeAPurgeOrADeletionPutsNothingBack() throws IOException {
        DiskCache cache = start(AMPLE);
        SiteFiles erased = cache.of(SITE, 1);
        SiteFiles deleted = cache.of(OTHER_SITE, 1);
        put(erased, 1, "a", "secret");
        put(deleted, 1, "a", "secret");

        cache.purge(SITE, Manifest.empty("", new SiteCalendar(ZoneOffset.UTC)).updated(2, List.of(), Map.of()));
        cache.removeSite(OTHER_SITE);

        assertThat(put(erased, 1, "a", "secret")).isFalse();
        assertThat(put(deleted, 1, "a", "secret")).isFalse();
        assertThat(files()).isEmpty();
        assertThat(cache.bytes()).isZero();
        assertThat(put(cache.of(SITE, 2), 2, "a", "newer")).isTrue();
    }

    @Test
    void siteNeedsASweepAfterAChangeOrAWrite() throws IOException {
        DiskCache cache = start(AMPLE);
        cache.sweep(SITE, Manifest.empty("", new SiteCalendar(ZoneOffset.UTC)));
        assertThat(cache.needsSweep(SITE, 0)).isFalse();
        assertThat(cache.needsSweep(SITE, 1)).isTrue();

        put(cache.of(SITE, 0), 1, "a", "x");

        assertThat(cache.needsSweep(SITE, 0)).isTrue();
    }

    @Test
    void processesShareAFolderAndTheFilesOfOneThatHasGoneAreDeleted() throws IOException {
        put(start(AMPLE).of(SITE, 1), 1, "a", "of the first");
        put(start(AMPLE).of(SITE, 1), 1, "a", "of the second");
        assertThat(files()).hasSize(2);
        assertOnlyTheOwnerHasAccess();
        stopAll();

        assertThat(get(start(AMPLE).of(SITE, 1), 1, "a")).isEqualTo("of the first");
        assertThat(files()).hasSize(1);
    }

    @Test
    void runningProcessDeletesTheFilesOfOneThatStops() throws IOException {
        DiskCache staying = start(AMPLE);
        DiskCache leaving = start(AMPLE);
        put(leaving.of(SITE, 1), 1, "a", "x");
        staying.deleteAbandoned();
        assertThat(files()).hasSize(1);

        leaving.close();
        staying.deleteAbandoned();

        assertThat(files()).isEmpty();
    }

    @Test
    void linkInPlaceOfAProcessesFolderIsNotFollowed(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(folder.resolve("process-0"), elsewhere);

        assertThat(put(start(AMPLE).of(SITE, 1), 1, "a", "x")).isTrue();

        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void fileStartsAfreshRatherThanGrowWithEveryNameThatIsAskedFor() throws IOException {
        SiteFiles files = start(AMPLE).of(SITE, 1);

        IntStream.range(0, 600).forEach(prop -> put(files, 1, "prop " + prop, "x"));

        assertThat(get(files, 1, "prop 0")).isNull();
        assertThat(get(files, 1, "prop 599")).isEqualTo("x");
    }

    private DiskCache start(long maxBytes) throws IOException {
        DiskCache cache = new DiskCache(folder, maxBytes, new MemoryBudget(AMPLE));
        caches.add(cache);
        return cache;
    }

    private static FileName day(int day) {
        return new FileName(LocalDate.of(2026, 3, day), "segment", 1);
    }

    private static boolean put(SiteFiles files, int day, String name, String text) {
        NewEntries entries = new NewEntries();
        entries.add(new Text(name), UTF_8.encode(text));
        return files.append(day(day), entries);
    }

    private static String get(SiteFiles files, int day, String name) {
        try (CacheFile file = files.open(day(day))) {
            ByteBuffer view = file.view(new Text(name));
            return view == null ? null : UTF_8.decode(view.duplicate()).toString();
        }
    }

    private static List<Integer> daysOf(DiskCache cache, long siteId) {
        return IntStream.rangeClosed(1, 31)
                .filter(day -> get(cache.of(siteId, 1), day, "a") != null)
                .boxed()
                .toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> path.getFileName().toString().contains("segment"))
                    .toList();
        }
    }

    private void assertOnlyTheOwnerHasAccess() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.skip(1).toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .as("%s", path)
                        .endsWith("------");
            }
        }
    }
}
