package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.report.Statistics;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.TailraceClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The archiver works off a backlog, and one row's history is timed before and after the archive grows tenfold. */
final class Archive {
    private static final String TABLE = "dbo.Orders";
    private static final int PER_TRANSACTION = 100;
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    private Archive() {}

    static void run(Bench bench) throws Exception {
        Report report = bench.report();
        int small = bench.size(100_000, 20_000);
        int added = 9 * small;
        try (Database source = bench.database();
                Database state = new Database(bench.server(), Layout.PLAIN, 0)) {
            source.backlog(small, PER_TRANSACTION);
            try (Tailrace tailrace = bench.tailrace(source, settings(source, state));
                    TailraceClient client = TailraceClient.create(tailrace.endpoint())) {
                History history = client.history(source.name());
                awaitArchived(history, source);
                // The first round warms the code up.
                medianMillis(history, small, bench.size(1_500, 300));
                double before = medianMillis(history, small, bench.size(500, 100));

                // The archiver waits for its lease while the backlog is written, so that only its own work is timed.
                state.run("UPDATE tailrace.leases SET token = 0, worker = 'bench', expires = '9999-01-01'");
                source.backlog(added, PER_TRANSACTION);
                state.run("UPDATE tailrace.leases SET worker = NULL, expires = NULL");
                double serviceCpu = tailrace.process().cpuSeconds();
                double sandboxCpu = bench.server().cpuSeconds();
                long began = System.nanoTime();
                awaitArchived(history, source);
                double rate = added / ((System.nanoTime() - began) / 1e9);
                report.figure("archive-cpu", (tailrace.process().cpuSeconds() - serviceCpu) * 1e6 / added, "s/million");
                report.figure(
                        "archive-sandbox-cpu", (bench.server().cpuSeconds() - sandboxCpu) * 1e6 / added, "s/million");
                report.figure("archive-rate", rate, "changes/s");
                report.atLeast("archive-rate-vs-10000", rate / 10_000, 1);

                double after = medianMillis(history, small + added, bench.size(500, 100));
                report.figure("history-time-at-" + small, before, "ms");
                report.figure("history-time-at-" + (small + added), after, "ms");
                report.atMost("history-time-growth", after / before, 1.25);
                // One more is the marker that enabling capture wrote.
                requireChanges(history, HistoryRequest.of(TABLE), small + added + 1);
            }
        }
    }

    private static String[] settings(Database source, Database state) {
        return Stream.concat(
                        Tailrace.connection("tailrace.state", Tailrace.url(state), source),
                        Stream.of(
                                "-Dtailrace.lease-duration=3s",
                                "-Dtailrace.archive.rules.all.source=" + source.name(),
                                "-Dtailrace.archive.rules.all.tables=" + TABLE))
                .toArray(String[]::new);
    }

    private static void awaitArchived(History history, Database source) throws SQLException, InterruptedException {
        Lsn head = new Lsn(source.head());
        long began = System.nanoTime();
        while (history.listArchive().stream()
                .flatMap(table -> table.spans().stream())
                .noneMatch(span -> span.to().lsn().equals(head))) {
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IllegalStateException("The archive has not reached " + head);
            }
            Thread.sleep(250);
        }
    }

    private static double medianMillis(History history, int rows, int questions) {
        return Statistics.percentile(
                new Random(rows).ints(questions, 0, rows).mapToDouble(id -> {
                    long began = System.nanoTime();
                    requireChanges(history, HistoryRequest.of(TABLE).withKey(Map.of("Id", Integer.toString(id))), 1);
                    return (System.nanoTime() - began) / 1e6;
                }),
                50);
    }

    private static void requireChanges(History history, HistoryRequest request, int expected) {
        AtomicInteger changes = new AtomicInteger();
        if (!history.read(request, change -> changes.incrementAndGet()).complete() || changes.get() != expected) {
            throw new IllegalStateException(
                    "History is not complete, or has %s changes of %d".formatted(changes, expected));
        }
    }
}
