/**
 * Reads raw events and selects those that a query asks for. Each sub-package uses only those before it:
 *
 * <ol>
 *   <li>{@code cache} holds what stays on the heap between queries: each site's dictionary, and the columns that are not on disk.
 *   <li>{@code table} presents segments as tables of decoded columns, with their visits worked out.
 *   <li>{@code selection} applies a time range and filters to a table, and hands the result to the aggregator.
 * </ol>
 *
 * <p>The code works a column at a time over primitive arrays. Its innermost loops avoid branches that depend on the
 * data, since a processor cannot predict whether the next row matches a filter.
 */
package io.tidemark.engine.scan;
