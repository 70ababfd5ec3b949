package io.tidemark.engine.warmup;

import io.tidemark.model.event.Event;
import io.tidemark.model.event.Field;
import io.tidemark.model.time.TimeRange;
import io.tidemark.storage.batch.EventBatch;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Random events that lead the engine along the same branches as real ones do: visits of several lengths, events without
 * a visitor, columns with narrow and wide codes, and columns that most events lack. A field's values are the numbers
 * from 1, and low ones are the most frequent. In a field with many values, they are padded to various lengths.
 */
final class SyntheticEvents {
    private static final long MAX_PAUSE_MILLIS = 35 * 60_000;
    private static final int MAX_EVENTS_PER_VISITOR = 6;
    private static final int MAX_UNPADDED_VALUES = 100;
    private static final int MAX_PADDING = 30;

    /** The fields that all of a visitor's events share. */
    private static final Map<Field, Spread> VISITOR_FIELDS = Map.of(
            Field.COUNTRY, new Spread(100, 0.95),
            Field.CITY, new Spread(5_000, 0.9),
            Field.UTM_MEDIUM, new Spread(5, 0.1),
            Field.DEVICE, new Spread(3, 1),
            Field.SOURCE, new Spread(1_000, 0.6),
            Field.UTM_CAMPAIGN, new Spread(20, 0.1),
            Field.USER, new Spread(5_000, 0.2));

    private static final Spread PAGES = new Spread(5_000, 1);
    private static final Spread PROP_VALUES = new Spread(10, 1);

    private final SplittableRandom random = new SplittableRandom(1);
    private final Event event = new Event();

    /** How many values a field has, and the share of events that have one. */
    private record Spread(int values, double share) {}

    /** About {@code count} events, all within the day. */
    EventBatch of(TimeRange day, int count) {
        EventBatch batch = new EventBatch();
        while (batch.size() < count) {
            event.clear();
            event.time = random.nextLong(day.from(), day.to() - MAX_EVENTS_PER_VISITOR * MAX_PAUSE_MILLIS);
            if (random.nextInt(8) == 0) {
                addRequest(batch);
            } else {
                addVisitor(batch);
            }
        }
        return batch;
    }

    private void addRequest(EventBatch batch) {
        batch.add(event.set(Field.NAME, Field.REQUEST)
                .set(Field.PAGE, "/" + draw(PAGES))
                .set(Field.STATUS, random.nextInt(10) == 0 ? "500" : "200")
                .set(Field.DURATION_MS, String.valueOf(random.nextInt(1_000))));
    }

    private void addVisitor(EventBatch batch) {
        event.visitor = random.nextLong();
        VISITOR_FIELDS.forEach((field, spread) -> event.set(field, draw(spread)));
        for (int left = 1 + random.nextInt(MAX_EVENTS_PER_VISITOR); left > 0; left--) {
            boolean isPageview = random.nextInt(10) > 0;
            batch.add(event.set(Field.NAME, isPageview ? Field.PAGEVIEW : "custom")
                    .set(Field.PAGE, "/" + draw(PAGES))
                    .setProp("amount", isPageview ? "" : draw(PROP_VALUES)));
            event.time += random.nextLong(MAX_PAUSE_MILLIS);
        }
    }

    /** A value, or empty text for none. */
    private String draw(Spread spread) {
        if (random.nextDouble() >= spread.share) {
            return "";
        }
        int number = (int) Math.round(Math.pow(spread.values, random.nextDouble()));
        return number + "-".repeat(spread.values > MAX_UNPADDED_VALUES ? number % MAX_PADDING : 0);
    }
}
