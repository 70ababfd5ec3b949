/** Has the JVM load and compile the code of a query before the first real one arrives. */
package io.tidemark.query.warmup;
