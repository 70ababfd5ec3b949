package io.tidemark.engine.scan.table;

import static io.tidemark.engine.scan.table.TestTables.event;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableTest {
    private final TestTables tables = new TestTables();

    /** An event without a visitor, a visit of two pages, and a later visit of the same visitor. */
    private final TableSpec spec = tables.store(
            event(0, 0, "page", "/bot", "source", "feed"),
            event(0, 7, "page", "/a", "source", "Google", "country", "DE"),
            event(5, 7, "page", "/b", "source", "Bing", "country", "DE"),
            event(90, 7, "page", "/c", "country", "FR"));

    @Test
    void everyEventOfAVisitTakesTheOriginOfItsFirstPageview() {
        tables.scan(
                spec,
                table -> assertThat(tables.values(table, "source")).containsExactly("feed", "Google", "Google", "-"));
    }

    @Test
    void onlyEventsWithAVisitorHaveEntryAndExitPages() {
        tables.scan(spec, table -> {
            assertThat(tables.values(table, "entry_page")).containsExactly("-", "/a", "/a", "/c");
            assertThat(tables.values(table, "exit_page")).containsExactly("-", "/b", "/b", "/c");
        });
    }

    @Test
    void fieldHasCodesByVisitOnlyIfItIsConstantWithinEachVisit() {
        tables.scan(spec, table -> {
            assertThat(table.codesByVisit("country")).isPresent();
            assertThat(table.codesByVisit("page")).isEmpty();
        });
    }

    @Test
    void fieldThatNoEventHasIsMissingEverywhere() {
        tables.scan(spec, table -> {
            assertThat(tables.values(table, "city")).containsExactly("-", "-", "-", "-");
            assertThat(table.decodedValues("duration_ms", ValueDecoder.NUMBER)).isSameAs(Table.NO_VALUES);
        });
    }
}
