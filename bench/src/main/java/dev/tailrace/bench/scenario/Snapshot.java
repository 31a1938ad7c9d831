package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.tally.Job;
import java.util.List;

/** Tailrace and Debezium copy the rows that a table held before capture began. */
final class Snapshot {
    /** Chunks are of one size, so equal times for equal numbers of rows are equal times per chunk. */
    private static final int PARTS = 10;

    private Snapshot() {}

    static void run(Bench bench) throws Exception {
        Report report = bench.report();
        try (Database database = new Database(bench.server(), Layout.PLAIN, 1)) {
            Race race = new Race(bench, "snapshot", database.fill(bench.changes()));
            database.capture();
            report.figure("snapshot-size", (double) race.written().events(), "rows");

            Pass warm;
            try (Tailrace tailrace = bench.tailrace(database)) {
                Job job = tailrace.from(database, "snapshot").with("sample-every", bench.changes() / PARTS / 100);
                warm = race.run("tailrace", tailrace, job);
            }
            List<Long> arrivals = warm.receipts().get(0).arrivals();
            int span = arrivals.size() / PARTS;
            int end = arrivals.size() - 1;
            double first = (arrivals.get(span) - arrivals.get(0)) / 1e3;
            double last = (arrivals.get(end) - arrivals.get(end - span)) / 1e3;
            report.figure("snapshot-first-tenth", first, "ms");
            report.figure("snapshot-last-tenth", last, "ms");
            report.atMost("snapshot-last-vs-first-tenth", last / first, 1.25);

            if (bench.hasDebezium()) {
                // The query mode has no bearing on a snapshot.
                Race.Best best = race.debezium(
                        Debezium.SETTINGS.subList(bench.size(0, 1), bench.size(3, 2)),
                        debezium -> debezium.snapshot(database));
                report.atMost("snapshot-cpu-vs-debezium", warm.cpuPerMillion() / best.cpu(), 0.5);
                report.figure("snapshot-rate-vs-debezium", warm.rate() / best.rate(), "x");
            }
        }
    }
}
