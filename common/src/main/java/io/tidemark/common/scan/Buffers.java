package io.tidemark.common.scan;

import io.tidemark.common.segment.EventOrder;
import io.tidemark.common.segment.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** One thread's working arrays. Reusing them from table to table keeps them in the processor's cache. */
public final class Buffers {
    private final List<int[]> pool = new ArrayList<>();
    private final LongConsumer reserve;
    private long reserved;
    private int taken;
    private int[] identity = {};
    private int[] zeros = {};
    private int[] ones = {};
    private int[] spare = {};
    private long[] longs = {};

    public Buffers() {
        this(bytes -> {});
    }

    /** A request's filters decide how many arrays are taken, so {@code reserve} hears of each, and may refuse. */
    public Buffers(LongConsumer reserve) {
        this.reserve = reserve;
    }

    /** An array of any content, the caller's until {@link #releaseAll}. */
    public int[] take(int size) {
        if (taken == pool.size()) {
            pool.add(new int[0]);
        }
        if (pool.get(taken).length < size) {
            int length = Math.max(size + size / 8, Math.min(2 * size, Segment.TARGET_EVENTS));
            long more = (long) Integer.BYTES * (length - pool.get(taken).length);
            reserved += more;
            reserve.accept(more);
            pool.set(taken, new int[length]);
        }
        return pool.get(taken++);
    }

    public void releaseAll() {
        taken = 0;
    }

    /** Gives back what it has reserved. */
    public void discard() {
        reserve.accept(-reserved);
    }

    /** 0, 1, 2 and so on. Read-only. */
    public int[] identity(int size) {
        if (identity.length < size) {
            identity = EventOrder.identity(size + size / 8);
        }
        return identity;
    }

    /** Read-only. */
    public int[] zeros(int size) {
        if (zeros.length < size) {
            zeros = new int[size + size / 8];
        }
        return zeros;
    }

    /** Read-only. */
    int[] ones(int size) {
        if (ones.length < size) {
            ones = new int[size + size / 8];
            Arrays.fill(ones, 1);
        }
        return ones;
    }

    /** An array of any content, the caller's until the next call. */
    int[] spare(int size) {
        if (spare.length < size) {
            spare = new int[size + size / 8];
        }
        return spare;
    }

    /** The one array of longs, the caller's until the next call. */
    long[] longs(int size) {
        if (longs.length < size) {
            longs = new long[size + size / 8];
        }
        return longs;
    }
}
