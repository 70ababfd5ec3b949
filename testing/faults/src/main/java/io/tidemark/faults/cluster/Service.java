package io.tidemark.faults.cluster;

import java.util.List;
import java.util.Locale;

/** The three services, as packaged programs. */
public enum Service {
    INGEST,
    ROLLUP,
    QUERY;

    /** The heap in which every stated limit must hold. */
    static final int HEAP_MEGABYTES = 512;

    public String module() {
        return name().toLowerCase(Locale.ROOT) + "-service";
    }

    public List<String> command(Release release) {
        return Workspace.java(HEAP_MEGABYTES, "-jar", release.application(module()));
    }
}
