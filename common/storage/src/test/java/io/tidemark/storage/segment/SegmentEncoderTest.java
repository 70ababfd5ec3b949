package io.tidemark.storage.segment;

import static io.tidemark.storage.batch.TestBatches.batchOf;
import static io.tidemark.storage.batch.TestBatches.describe;
import static io.tidemark.storage.batch.TestBatches.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.storage.batch.EventBatch;
import io.tidemark.storage.column.BitPacking;
import io.tidemark.storage.column.PackedBitmap;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SegmentEncoderTest {
    private static final List<String> FIELDS = List.of("name", "page", "country", "city", "props.rare");

    @Test
    void timesAreStepsWhereThoseAreShort() {
        StoredColumn times = encode(batchOf(event(900, 7), event(903, 7), event(20, 9), event(21, 9)))
                .columns()
                .get(StoredColumn.TIME);

        assertThat(times.markedRows(4)).containsExactly(0, 2);
        assertThat(BitPacking.unpackLongs(times.dictionary())).containsExactly(880, 0);
        assertThat(BitPacking.unpackLongs(times.codes())).containsExactly(3, 1);
    }

    @Test
    void fieldThatEachVisitorKeepsHasOneCodeForEachInASortedDictionary() {
        EventBatch batch = new EventBatch();
        for (int i = 0; i < 90; i++) {
            batch.add(event(i, 1 + i / 30, "country", i < 60 ? "US" : "DE"));
        }

        StoredColumn countries = encode(batch).columns().get("country");

        assertThat(new String(countries.dictionary(), StandardCharsets.ISO_8859_1))
                .isEqualTo("DEÿUSÿ");
        assertThat(BitPacking.unpackLongs(countries.codes())).containsExactly(2, 2, 1);
        assertThat(countries.markedRows(90)).containsExactly(0, 30, 60);
    }

    @Test
    void bitmapEndsWithItsLastMark() {
        assertThat(PackedBitmap.pack(BitSet.valueOf(new long[] {0b10011}))).containsExactly(1, 0, 0, 0, 5, 0b1100_1000);
    }

    @Test
    void everyEncodingGivesBackTheEventsThatWereWritten() {
        Set<ColumnEncoding> seen = EnumSet.noneOf(ColumnEncoding.class);
        for (int seed = 0; seed < 300; seed++) {
            EventBatch sent = randomEvents(new Random(seed));
            SegmentData encoded = encode(sent);
            EventBatch read = new EventBatch();
            encoded.appendTo(read, encoded.allRows());

            for (String field : FIELDS) {
                assertThat(describe(read, field))
                        .as("%s of seed %d", field, seed)
                        .isEqualTo(describe(sent, field));
            }
            encoded.columns().values().forEach(column -> seen.add(column.encoding()));
        }
        assertThat(seen).containsExactlyInAnyOrder(ColumnEncoding.values());
    }

    /** From one event to several hundred, already in the order of a segment. Some seeds start without a visitor. */
    private static EventBatch randomEvents(Random random) {
        EventBatch batch = new EventBatch();
        int count = 1 + random.nextInt(1 << random.nextInt(10));
        int eventsPerVisitor = 1 + random.nextInt(12);
        long visitor = random.nextInt(2);
        long time = 0;
        String city = "";
        for (int i = 0; i < count; i++) {
            time += 1 + random.nextInt(1 << random.nextInt(16));
            if (random.nextInt(eventsPerVisitor) == 0) {
                visitor += 1 + random.nextLong(1L << 50);
                time = random.nextInt(60_000_000);
            }
            city = i % 23 == 0 ? "é" + random.nextInt(50) : city;
            batch.add(event(
                            time,
                            visitor,
                            "name",
                            random.nextInt(8) == 0 ? "click" + random.nextInt(5) : "pageview",
                            "page",
                            "/" + random.nextInt(200),
                            "country",
                            "c" + visitor % 30,
                            "city",
                            city)
                    .setProp("rare", random.nextInt(40) == 0 ? "x" + random.nextInt(9) : null));
        }
        return batch;
    }

    private static SegmentData encode(EventBatch batch) {
        return SegmentEncoder.encode(new SegmentWriter(batch).writeWhole(LocalDate.EPOCH));
    }
}
