package io.tidemark.engine.scan.selection;

import io.tidemark.storage.column.IntColumn;

/**
 * Selected events summed into an entry for each visit. Most fields that a dashboard groups by, such as the country or the
 * source, are the same throughout a visit. Summing once lets each of those panels count visits instead of events.
 */
final class VisitSelection extends AggregationInput {
    private final int[] visitNumbers;
    private final int[] eventCounts;
    private final int[] pageviewCounts;
    private final int size;

    VisitSelection(EventSelection events) {
        super(events.table, events.buffers);
        int eventCount = events.size();
        int[] visitsByEvent = events.visitNumbers();
        int[] pageviewFlags = events.pageviewCounts();
        visitNumbers = buffers.take(eventCount);
        eventCounts = buffers.take(eventCount);
        pageviewCounts = buffers.take(eventCount);

        // Where a visit ends is unpredictable, so there is no branch on it. Every event overwrites its visit's entry
        // with the running totals, which leaves the totals as of each visit's last event. Their differences are the
        // counts.
        // Events of the visits 4, 4, 7, 7, 7 leave the totals 2, 5, which become the counts 2, 3.
        int entry = -1;
        for (int i = 0, previousVisit = -1, pageviewsSoFar = 0; i < eventCount; i++) {
            // Adds 1 if previousVisit < visitsByEvent[i], that is, when a new visit begins.
            entry += (previousVisit - visitsByEvent[i]) >>> 31;
            previousVisit = visitsByEvent[i];
            pageviewsSoFar += pageviewFlags[i];
            visitNumbers[entry] = previousVisit;
            eventCounts[entry] = i + 1;
            pageviewCounts[entry] = pageviewsSoFar;
        }
        size = entry + 1;
        for (; entry > 0; entry--) {
            eventCounts[entry] -= eventCounts[entry - 1];
            pageviewCounts[entry] -= pageviewCounts[entry - 1];
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int[] positions() {
        return visitNumbers;
    }

    @Override
    IntColumn codes(String field) {
        return table.codesByVisit(field).orElseThrow();
    }

    @Override
    public int[] eventCounts() {
        return eventCounts;
    }

    @Override
    public int[] pageviewCounts() {
        return pageviewCounts;
    }

    @Override
    int[] visitNumbers() {
        return visitNumbers;
    }
}
