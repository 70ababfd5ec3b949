package io.tidemark.query;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;

/** The query service's settings. */
@ConfigMapping(prefix = "tidemark.query")
public interface QueryConfig {
    /** How long one request may take, including the time that it waits for its turn. */
    @WithDefault("30s")
    Duration timeout();

    /**
     * The largest share of the heap that the caches may take. They only use memory that no running work has reserved.
     */
    @WithDefault("0.5")
    double cacheMemory();

    /** The folder of the disk cache. Several processes may be given the same one. */
    @WithDefault("${java.io.tmpdir}/tidemark-cache")
    Path cacheDir();

    /** The most that the disk cache may take. Zero turns it off. */
    @WithDefault("10G")
    MemorySize cacheDisk();

    /** The largest share of the heap that one request may reserve from the memory budget. */
    @WithDefault("0.4")
    double workMemory();

    /**
     * How many requests run at once. Each takes a database connection. One site may use at most a third of these slots.
     */
    @WithDefault("12")
    int concurrency();

    /** How long a starting process exercises its routes and the engine before it takes requests. Zero skips that. */
    @WithDefault("3s")
    Duration warmUp();
}
