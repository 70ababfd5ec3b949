package io.tidemark.bench.scenario;

import io.tidemark.bench.fixture.BenchContext;
import io.tidemark.bench.report.Figure;
import io.tidemark.bench.scenario.ingest.BatchIngestScenario;
import io.tidemark.bench.scenario.ingest.IngestDelayScenario;
import io.tidemark.bench.scenario.ingest.LogImportScenario;
import io.tidemark.bench.scenario.ingest.ProtocolsScenario;
import io.tidemark.bench.scenario.ingest.SingleEventScenario;
import io.tidemark.bench.scenario.ingest.TrickleScenario;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The scenarios, in the order in which they run. {@code DISK} and {@code PARQUET} are first because they need a
 * server that holds only their site. {@code TRICKLE} and {@code SITES} are last because they leave many sites behind.
 */
public enum Scenario {
    DISK(DiskScenario::run),
    PARQUET(DiskScenario::runAgainstParquet),
    RESTART(RestartScenario::run),
    DASHBOARD(DashboardScenario::run),
    SMALL(DashboardScenario::runSmall),
    LARGE(LargeDashboardScenario::run),
    POSTGRES(PostgresScenario::run),
    GOALS(GoalsScenario::run),
    QUERIES(SingleQueryScenario::run),
    ADHOC(SingleQueryScenario::runAdHoc),
    USER(SingleQueryScenario::runForOneUser),
    SQL(SqlViewScenario::run),
    CACHE(CacheScenario::run),
    GRAFANA(GrafanaScenario::run),
    BATCHES(BatchIngestScenario::run),
    SINGLES(SingleEventScenario::run),
    PROTOCOLS(ProtocolsScenario::run),
    IMPORT(LogImportScenario::run),
    DELAY(IngestDelayScenario::run),
    TODAY(TodayScenario::run),
    COLD(ColdStartScenario::runAfterRestart),
    REPLICA(ColdStartScenario::runOnNewReplica),
    HEAP(SmallHeapScenario::run),
    PATHS(DistinctPathsScenario::run),
    IDS(BatchIngestScenario::runAfterManyIds),
    HUGE(ScaleScenario::runOneSite),
    TRICKLE(TrickleScenario::run),
    SITES(ScaleScenario::runManySites);

    private interface Body {
        void run(BenchContext bench, Consumer<Figure> report) throws Exception;
    }

    @SuppressWarnings("ImmutableEnumChecker") // references to static methods
    private final Body body;

    Scenario(Body body) {
        this.body = body;
    }

    /** The scenarios that run when none is named. {@code LARGE} is among them only in a quick run. */
    public static Set<Scenario> defaults(boolean quick) {
        var scenarios = EnumSet.complementOf(
                EnumSet.of(PARQUET, ADHOC, USER, SQL, COLD, REPLICA, HEAP, PATHS, IDS, HUGE, SITES));
        if (!quick) {
            scenarios.remove(LARGE);
        }
        return scenarios;
    }

    public void run(BenchContext bench, Consumer<Figure> report) throws Exception {
        body.run(bench, report);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
