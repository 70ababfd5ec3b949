package io.tidemark.engine.scan.selection;

import static io.tidemark.engine.scan.table.TestTables.event;
import static io.tidemark.memory.MemoryAccount.UNMETERED;
import static io.tidemark.model.filter.Filter.Operator.GLOB;
import static io.tidemark.model.filter.Filter.Operator.GT;
import static io.tidemark.model.filter.Filter.Operator.IN;
import static io.tidemark.model.filter.Filter.Operator.REGEX;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.engine.scan.table.TableSpec;
import io.tidemark.engine.scan.table.TestTables;
import io.tidemark.engine.scan.table.ValueHashes;
import io.tidemark.model.filter.Filter;
import io.tidemark.storage.column.IntColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterEvaluatorTest {
    private static final Filter GERMAN = match("country", IN, "DE");
    private static final Filter BLOG = match("page", GLOB, "/blog/*");

    private final TestTables tables = new TestTables();

    /** Each event's minute is also its row. */
    private final TableSpec spec = tables.store(
            event(0, 7, "page", "/blog/a", "country", "DE", "duration_ms", "100"),
            event(1, 7, "page", "/blog/b", "country", "FR", "duration_ms", "300"),
            event(2, 7, "page", "/pricing", "country", "DE"),
            event(3, 7, "page", "/about"));

    @Test
    void textConditionsSelectTheRowsWhoseValueMatches() {
        assertRows(GERMAN, 0, 2);
        assertRows(BLOG, 0, 1);
        assertRows(match("page", REGEX, "^/(about|pricing)$"), 2, 3);
        assertRows(match("country", IN, "never seen"));
    }

    @Test
    void valueIsNotMistakenForAnotherWithTheSameHash() {
        int hash = ValueHashes.of("DE".getBytes(UTF_8));
        String lookalike = IntStream.iterate(0, n -> n + 1)
                .mapToObj(Integer::toString)
                .filter(text -> ValueHashes.of(text.getBytes(UTF_8)) == hash)
                .findFirst()
                .orElseThrow();

        assertRows(match("country", IN, lookalike));
        assertRows(match("country", IN, lookalike, "FR"), 1);
    }

    @Test
    void missingValueCanBeAskedForAndPassesANegatedCondition() {
        assertRows(match("country", IN, "FR", Filter.MISSING), 1, 3);
        assertRows(new Filter.Not(GERMAN), 1, 3);
    }

    @Test
    void numericConditionFailsForRowsWithoutANumber() {
        assertRows(match("duration_ms", GT, "100"), 1);
        assertRows(new Filter.Not(match("duration_ms", GT, "100")), 0, 2, 3);
        assertRows(match("props.absent", GT, "0"));
        assertRows(new Filter.Not(match("props.absent", GT, "0")), 0, 1, 2, 3);
    }

    @Test
    void allAndAnyCombineTheirPartsAndCanBeNegated() {
        Filter both = Filter.all(List.of(GERMAN, BLOG));
        Filter either = Filter.any(List.of(GERMAN, BLOG));

        assertRows(Filter.always(), 0, 1, 2, 3);
        assertRows(both, 0);
        assertRows(either, 0, 1, 2);
        assertRows(new Filter.Not(both), 1, 2, 3);
        assertRows(new Filter.Not(either), 3);
        assertRows(either.and(new Filter.Not(both)), 1, 2);
    }

    @Test
    void cellsOfARollupAreSelectedByTheirIds() {
        int france = tables.idOf("country", "FR");
        int germany = tables.idOf("country", "DE");
        IntColumn idsByCell = IntColumn.of(new int[] {germany, france, germany}, 3);

        SelectedRows cells = tables.filters().select(GERMAN, idsByCell, 3, new ScanBuffers(UNMETERED));

        assertThat(Arrays.copyOf(cells.rows(), cells.count())).containsExactly(0, 2);
    }

    private void assertRows(Filter filter, int... expected) {
        tables.select(
                spec,
                TestTables.DAY,
                filter,
                events -> assertThat(Arrays.copyOf(events.positions(), events.size()))
                        .as("%s", filter)
                        .isEqualTo(expected));
    }

    private static Filter match(String field, Filter.Operator operator, String... values) {
        return new Filter.Match(field, operator, Set.of(values));
    }
}
