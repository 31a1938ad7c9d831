package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Driver;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.tally.Job;
import java.util.Optional;

/** The bare driver, Tailrace and Debezium drain the same inserts, 100 a transaction. */
final class Backlog {
    static final int PER_TRANSACTION = 100;

    /** Below this share of the driver's bytes, the service has answered from its cache. */
    private static final double LEAST_READ = 0.95;

    private Backlog() {}

    static void run(Bench bench) throws Exception {
        Report report = bench.report();
        try (Database database = bench.database()) {
            Optional<Job> bookmark = bench.bookmark(database);
            String start = database.head();
            Race race = new Race(bench, "backlog", database.backlog(bench.changes(), PER_TRANSACTION));
            report.figure("backlog-size", (double) race.written().events(), "events");

            Pass floor;
            try (Driver driver = new Driver(bench.server(), bench.jvm())) {
                floor = race.run("driver", driver, driver.after(database, start));
            }
            Pass warm;
            double resident;
            try (Tailrace tailrace = bench.tailrace(database)) {
                warm = race.run("tailrace", tailrace, tailrace.from(database, start));
                resident = tailrace.process().peakResidentMegabytes();
                report.figure(
                        "backlog-subscriber-peak-resident",
                        tailrace.subscribers().peakResidentMegabytes(),
                        "MB");
            }
            double read = (double) warm.bytesRead() / floor.bytesRead();
            report.figure("backlog-tailrace-warm-bytes-read-vs-driver", read, "x");
            if (read < LEAST_READ) {
                throw new IllegalStateException(
                        "The service's cache served part of the warm pass. Give more --changes.");
            }
            report.atMost("backlog-cpu-vs-driver", warm.cpu() / floor.cpu(), 2.5);

            if (bookmark.isPresent()) {
                Race.Best best =
                        race.debezium(Debezium.SETTINGS.subList(0, bench.size(4, 2)), debezium -> bookmark.get());
                report.atMost("backlog-cpu-vs-debezium", warm.cpuPerMillion() / best.cpu(), 0.25);
                report.atMost("backlog-cpu-vs-debezium-strict", warm.cpuPerMillion() / best.cpu(), 1.0 / 6);
                report.atLeast("backlog-rate-vs-debezium", warm.rate() / best.rate(), 2);
                report.atLeast("backlog-rate-vs-debezium-strict", warm.rate() / best.rate(), 3);
                report.atMost("backlog-resident-vs-debezium", resident / best.resident(), 1);
            }
        }
    }
}
