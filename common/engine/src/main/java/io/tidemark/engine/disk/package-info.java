/**
 * The disk cache, which keeps decoded segments and fetched rollups in memory-mapped files on a replica's own disk. They
 * take no heap, and outlast a restart.
 *
 * <p>Start with {@link io.tidemark.engine.disk.DiskCache}. It has a {@link io.tidemark.engine.disk.CacheFile} for each
 * {@link io.tidemark.engine.disk.FileName}, and a file has an entry for each {@link io.tidemark.engine.disk.EntryKey}
 * that a query has needed. A file and a key together name something that never changes, so an entry is never updated.
 * Any failure here costs only time: the engine then reads from the store.
 */
package io.tidemark.engine.disk;
