package io.tidemark.common.catalog;

import java.util.Set;

/**
 * The rollups that a day or a month has.
 *
 * @param stamp the site's revision that they were built from: they are right for whatever has not changed since
 * @param leftOut the layout's dimensions that had too many values to roll up
 */
public record Rollup(long stamp, Set<Grain> grains, Layout layout, Set<String> leftOut) {
    public static final Rollup NONE = none(0);

    public static Rollup none(long stamp) {
        return new Rollup(stamp, Set.of(), Layout.BUILT_IN, Set.of());
    }
}
