/**
 * The query engine. It reads through the interfaces of {@code io.tidemark.storage.read}, and knows neither SQL nor HTTP.
 * A request passes through these packages, in this order:
 *
 * <ol>
 *   <li>{@code language} parses and checks its queries.
 *   <li>{@code answer} translates each query into aggregations, and later their results into metrics and rows.
 *   <li>{@code plan} covers each aggregation's range with rollups and scans.
 *   <li>{@code execution} runs the plans in parallel, skipping the scans whose results are in {@code cache}.
 *   <li>{@code scan} presents segments as tables and filters them, and {@code aggregate} computes the measures.
 *   <li>{@code disk} keeps what was fetched and decoded for the next request, in memory-mapped files.
 * </ol>
 *
 * <p>Two packages are callers of the engine: {@code rollup} computes rollups, and {@code warmup} exercises a new process.
 */
package io.tidemark.engine;
