package io.tidemark.rollup;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;

/** The worker's settings. */
@ConfigMapping(prefix = "tidemark.rollup")
public interface RollupConfig {
    /** How many transactions store events at once. Each takes a database connection. */
    @WithDefault("8")
    int writers();

    /** The largest share of the heap for remembering event ids. Those that do not fit are looked up in PostgreSQL. */
    @WithDefault("0.4")
    double idMemory();
}
