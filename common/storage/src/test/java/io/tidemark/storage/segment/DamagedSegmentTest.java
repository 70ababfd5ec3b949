package io.tidemark.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.batch.TestBatches;
import io.tidemark.storage.column.FormatException;
import io.tidemark.testing.ByteFuzzer;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever happens to a segment's bytes, reading either succeeds or throws {@link FormatException}. */
class DamagedSegmentTest {
    private final Random random = new Random(7);
    private final ByteFuzzer fuzzer = new ByteFuzzer(random);

    @Test
    void damagedSegmentIsRejectedOrReadWhole() {
        assertRejectedOrReadWhole(new SegmentWriter(TestBatches.varied(random)).writeWhole(LocalDate.EPOCH));
    }

    @Test
    void damagedEncodedSegmentIsRejectedOrReadWhole() {
        EventBatch batch = new EventBatch();
        for (int i = 0; i < 120; i++) {
            batch.add(TestBatches.event(
                    i % 6 * 50 + i / 6 * 100_000, i / 6, "city", "c" + i / 6, "name", i % 9 == 0 ? "n" + i : "usual"));
        }
        SegmentData intact = SegmentEncoder.encode(new SegmentWriter(batch).writeWhole(LocalDate.EPOCH));
        assertThat(intact.columns().values())
                .extracting(StoredColumn::encoding)
                .doesNotContain(ColumnEncoding.PLAIN)
                .doesNotHaveDuplicates();
        assertRejectedOrReadWhole(intact);
    }

    private void assertRejectedOrReadWhole(SegmentData intact) {
        List<String> fields = intact.columns().keySet().stream().sorted().toList();

        ByteFuzzer.assertRejectsOrReads(FormatException.class, () -> {
            Map<String, StoredColumn> columns = new HashMap<>(intact.columns());
            // One time in twenty, the column is lost altogether.
            columns.computeIfPresent(
                    fields.get(random.nextInt(fields.size())),
                    (field, column) -> random.nextInt(20) == 0 ? null : damage(column));
            EventBatch batch = new EventBatch();
            new SegmentData(intact.segment(), columns).appendTo(batch, intact.allRows());
            assertThat(batch.size()).isEqualTo(intact.segment().events());
        });
    }

    private StoredColumn damage(StoredColumn column) {
        byte[] positions = column.positions();
        return switch (random.nextInt(3)) {
            case 0 ->
                new StoredColumn(column.encoding(), fuzzer.damage(column.dictionary()), column.codes(), positions);
            case 1 ->
                new StoredColumn(column.encoding(), column.dictionary(), fuzzer.damage(column.codes()), positions);
            default ->
                new StoredColumn(
                        column.encoding(),
                        column.dictionary(),
                        column.codes(),
                        fuzzer.damage(positions == null ? column.codes() : positions));
        };
    }
}
