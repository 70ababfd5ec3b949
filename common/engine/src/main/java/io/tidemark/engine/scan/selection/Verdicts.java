package io.tidemark.engine.scan.selection;

import java.util.function.IntPredicate;

/**
 * Which values pass one condition, by their code or id. A value is tested when a row first has it. Threads may share the
 * array without locks: at worst, two of them test the same value.
 */
final class Verdicts {
    // A verdict has two bits: the higher says whether the value has been tested, and the lower whether it passed.
    static final byte UNKNOWN = 0b00;
    static final byte FAILS = 0b10;
    static final byte PASSES = 0b11;
    private static final byte KNOWN = 0b10;

    /**
     * Checking the deadline reads the clock, which takes as long as testing a short value. Within a long value, a
     * pattern checks the deadline itself.
     */
    private static final int TESTS_PER_DEADLINE_CHECK = 16;

    private final byte[] verdicts;
    private final IntPredicate test;
    private final Runnable checkDeadline;

    Verdicts(byte[] verdicts, IntPredicate test, Runnable checkDeadline) {
        this.verdicts = verdicts;
        this.test = test;
        this.checkDeadline = checkDeadline;
    }

    /** The rows whose value passes or, if {@code negated}, fails. {@code keys} has the value of each of the rows. */
    SelectedRows select(SelectedRows candidates, int[] keys, boolean negated, ScanBuffers buffers) {
        int count = candidates.count();
        int[] rows = candidates.rows();
        int[] kept = buffers.take(count);
        int flip = negated ? 1 : 0;
        while (true) {
            // Nearly always, every verdict is known, so the loop assumes that and needs no branch or call. The AND of
            // all the verdicts shows afterwards whether it was right. If not, the rest are tested and it runs again.
            int keptCount = 0;
            int allKnown = KNOWN;
            for (int i = 0; i < count; i++) {
                int verdict = verdicts[keys[i]];
                allKnown &= verdict;
                kept[keptCount] = rows[i];
                keptCount += (verdict & 1) ^ flip;
            }
            if (allKnown != 0) {
                return new SelectedRows(kept, keptCount);
            }
            testUnknown(keys, count);
        }
    }

    private void testUnknown(int[] keys, int count) {
        int tested = 0;
        for (int i = 0; i < count; i++) {
            if (verdicts[keys[i]] == UNKNOWN) {
                if (tested++ % TESTS_PER_DEADLINE_CHECK == 0) {
                    checkDeadline.run();
                }
                verdicts[keys[i]] = test.test(keys[i]) ? PASSES : FAILS;
            }
        }
    }
}
