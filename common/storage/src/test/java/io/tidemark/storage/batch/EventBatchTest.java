package io.tidemark.storage.batch;

import static io.tidemark.storage.batch.TestBatches.batchOf;
import static io.tidemark.storage.batch.TestBatches.describe;
import static io.tidemark.storage.batch.TestBatches.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.event.Event;
import io.tidemark.model.event.Field;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventBatchTest {

    @Test
    void eventComesBackWithItsFieldsAndProps() {
        Event event = batchOf(event(10, 7, "page", "/a", "props.plan", "pro")).read(0, new Event());

        assertThat(event.time).isEqualTo(10);
        assertThat(event.visitor).isEqualTo(7);
        assertThat(event.get(Field.PAGE)).isEqualTo("/a");
        assertThat(event.props()).isEqualTo(Map.of("plan", "pro"));
    }

    @Test
    void appendedBatchKeepsItsValuesThoughItNumbersThemDifferently() {
        EventBatch batch = batchOf(event(1, 7, "page", "/a"));

        batch.addAll(batchOf(event(2, 8, "name", "signup"), event(3, 8, "page", "/b"), event(4, 8, "page", "/a")));

        assertThat(describe(batch, "page")).containsExactly("1 7 /a", "2 8", "3 8 /b", "4 8 /a");
        assertThat(batch.text(1, "name")).isEqualTo("signup");
    }

    @Test
    void concatenatedBatchesKeepTheirOrderAlsoAroundEventsWithoutValues() {
        EventBatch all = EventBatch.concat(List.of(
                batchOf(event(1, 7, "page", "/a"), event(2, 7)),
                new EventBatch(),
                batchOf(event(3, 8), event(4, 8, "name", "signup", "page", "/b"))));

        assertThat(describe(all, "page")).containsExactly("1 7 /a", "2 7", "3 8", "4 8 /b");
        assertThat(all.cellCount()).isEqualTo(3);
    }

    @Test
    void negativeVisitorHashBecomesPositive() {
        EventBatch batch = batchOf(event(1, -1), event(2, Long.MIN_VALUE));

        assertThat(batch.visitor(0)).isEqualTo(Long.MAX_VALUE);
        assertThat(batch.visitor(1)).isOne();
    }
}
