package io.tidemark.engine.disk;

/** The disk cache as one snapshot of a site uses it. Thread-safe, and never fails. */
public interface SiteFiles {
    /** For an engine without a disk cache. */
    SiteFiles NONE = new SiteFiles() {
        @Override
        public CacheFile open(FileName name) {
            return CacheFile.EMPTY;
        }

        @Override
        public boolean append(FileName name, NewEntries entries) {
            return false;
        }
    };

    /** A file that is missing or damaged is {@link CacheFile#EMPTY}. */
    CacheFile open(FileName name);

    /** Adds entries to a file, creating it if need be. False if they were not stored, as when there is no room. */
    boolean append(FileName name, NewEntries entries);
}
