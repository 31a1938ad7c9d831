package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.report.Statistics;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Receipt;
import dev.tailrace.bench.tally.Sum;
import dev.tailrace.bench.tally.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The time from launching a process to the first of some waiting changes. Both sides resume from a stored place. */
final class Startup {
    private Startup() {}

    static void run(Bench bench) throws Exception {
        try (Database database = bench.database();
                Tailrace standing = bench.tailrace(database)) {
            Optional<Job> bookmark = bench.bookmark(database);
            String start = database.head();
            Sum written = database.backlog(1_000, Backlog.PER_TRANSACTION);
            // A subscriber outlives a restart of the service, so the one that is timed is already warm.
            standing.drain(standing.from(database, start), written);

            double ours = measure(bench, "tailrace", options -> {
                long launched = Tally.now();
                try (Tailrace fresh = bench.tailrace(database, options)) {
                    return firstEvent(standing, fresh.from(database, start), written, launched);
                }
            });
            if (bookmark.isPresent()) {
                double theirs = measure(bench, "debezium", options -> {
                    long launched = Tally.now();
                    try (Debezium debezium = bench.debezium(options)) {
                        return firstEvent(debezium, bookmark.get(), written, launched);
                    }
                });
                bench.report().atMost("startup-vs-debezium", ours / theirs, 0.5);
            }
        }
    }

    private interface Launch {
        double seconds(String... jvmOptions) throws Exception;
    }

    /** Returns the time at the defaults. A full run also reports that with the JVM's ahead-of-time cache. */
    private static double measure(Bench bench, String side, Launch launch) throws Exception {
        double plain = median(bench, launch);
        bench.report().figure("startup-" + side, plain, "s");
        if (!bench.isQuick()) {
            Path cache = Workspace.file(side + ".aot");
            launch.seconds("-XX:AOTCacheOutput=" + cache);
            double cached = median(bench, launch, "-XX:AOTMode=on", "-XX:AOTCache=" + cache);
            bench.report().figure("startup-" + side + "-with-aot-cache", cached, "s");
            Files.delete(cache);
        }
        return plain;
    }

    private static double firstEvent(Side side, Job job, Sum written, long launched) throws IOException {
        Receipt receipt =
                side.drain(job.with("sample-every", 1), written).receipts().get(0);
        return (receipt.arrivals().get(0) - launched) / 1e6;
    }

    private static double median(Bench bench, Launch launch, String... jvmOptions) throws Exception {
        DoubleStream.Builder seconds = DoubleStream.builder();
        for (int i = 0; i < bench.size(5, 2); i++) {
            seconds.add(launch.seconds(jvmOptions));
        }
        return Statistics.percentile(seconds.build(), 50);
    }
}
