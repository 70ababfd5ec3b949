package io.tidemark.engine.scan.table;

import static io.tidemark.engine.scan.table.TestTables.DAY;
import static io.tidemark.engine.scan.table.TestTables.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.storage.segment.SegmentMetadata;
import io.tidemark.storage.segment.VisitorSlice;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableReaderTest {
    private final TestTables tables = new TestTables();

    private final TableSpec.Whole older = tables.store(
            event(0, 0, "page", "/old-anonymous"),
            event(1, 7, "page", "/a"),
            event(3, 7, "page", "/d"),
            event(1, 8, "page", "/untouched"));

    private final TableSpec.Whole newer =
            tables.store(event(9, 0, "page", "/new-anonymous"), event(2, 7, "page", "/b"), event(3, 7, "page", "/c"));

    private final List<SegmentMetadata> both = List.of(older.segment(), newer.segment());

    @Test
    void sliceMergesItsVisitorsEventsByTimeAndBreaksTiesByPage() {
        tables.scan(
                new TableSpec.Sliced(DAY, new VisitorSlice(both, 1, 7)),
                table -> assertThat(tables.values(table, "page")).containsExactly("/a", "/b", "/c", "/d"));
    }

    @Test
    void touchedTableLeavesOutWhatTheNewerSegmentCannotChange() {
        tables.scan(
                new TableSpec.Touched(DAY, new VisitorSlice(both, 0, Long.MAX_VALUE), newer.segment()),
                table -> assertThat(tables.values(table, "page"))
                        .containsExactly("/new-anonymous", "/a", "/b", "/c", "/d"));
    }

    @Test
    void columnIsFetchedOnceForAllTheTablesAndThenCached() {
        tables.scan(List.of(older, newer), table -> table.codes("page"));
        tables.scan(List.of(older, newer), table -> table.codes("page"));

        assertThat(tables.reads()).containsExactly("page of 2 segments");
    }

    @Test
    void smallSegmentOnItsOwnIsReadWhole() {
        tables.scan(older, table -> table.codes("entry_page"));

        assertThat(tables.reads()).containsExactly("whole segment");
    }
}
