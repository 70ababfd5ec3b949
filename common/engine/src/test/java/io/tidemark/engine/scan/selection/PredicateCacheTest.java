package io.tidemark.engine.scan.selection;

import static io.tidemark.memory.MemoryAccount.UNMETERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.filter.Filter;
import io.tidemark.model.filter.PatternCompiler;
import io.tidemark.storage.column.Dictionary;
import io.tidemark.storage.column.TextColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PredicateCacheTest {
    @Test
    void waitingForMemoryDoesNotLockOtherQueriesOutOfTheDictionary() {
        Dictionary pages = new Dictionary();
        int[] ids = {pages.add("/"), pages.add("/pricing")};
        List<Boolean> heldTheLock = new ArrayList<>();
        var predicate = new PredicateCache(
                new Filter.Match("page", Filter.Operator.IN, Set.of("/pricing")),
                pages,
                new PatternCompiler(() -> {}, bytes -> {}),
                () -> {},
                bytes -> heldTheLock.add(Thread.holdsLock(pages)));

        SelectedRows kept = predicate
                .byId(pages.size())
                .select(new SelectedRows(new int[] {7, 8}, 2), ids, false, new ScanBuffers(UNMETERED));

        assertThat(Arrays.copyOf(kept.rows(), kept.count())).containsExactly(8);
        assertThat(heldTheLock).containsExactly(false);
    }

    @Test
    void patternsStopFillingADictionaryThatHasGrownLarge() {
        Dictionary pages = new Dictionary();
        var predicate = new PredicateCache(
                new Filter.Match("page", Filter.Operator.GLOB, Set.of("/p*")),
                pages,
                new PatternCompiler(() -> {}, bytes -> {}),
                () -> {},
                bytes -> {});
        assertThat(predicate.isWorthSharing()).isTrue();
        pages.add("x".repeat(17 << 20));
        assertThat(predicate.isWorthSharing()).isFalse();

        Dictionary ofTable = new Dictionary();
        int[] codes = {ofTable.add("/"), ofTable.add("/pricing"), Dictionary.MISSING};
        SelectedRows kept = predicate
                .byCode(TextColumn.of(ofTable))
                .select(new SelectedRows(new int[] {7, 8, 9}, 3), codes, false, new ScanBuffers(UNMETERED));

        assertThat(Arrays.copyOf(kept.rows(), kept.count())).containsExactly(8);
    }
}
