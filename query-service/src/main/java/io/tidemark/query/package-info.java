/**
 * The query service: the HTTP API for reading and administering sites, Grafana's protocol and the dashboard. Each
 * sub-package but {@code http}, {@code runner}, {@code cache} and {@code warmup} is one group of routes. Start with {@code queries.QueryResource},
 * then {@code runner.QueryRunner}.
 */
package io.tidemark.query;
