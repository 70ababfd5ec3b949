/** Keeps erased, expired and deleted data out of this replica's caches. */
package io.tidemark.query.cache;
