package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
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
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;

/** The time from launching a process to the first of some waiting changes. Both sides resume from a stored place. */
final class Startup {
    private Startup() {}

    static void run(Bench bench) throws Exception {
        int rounds = bench.size(5, 2);
        try (Database database = bench.database();
                Tailrace standing = bench.tailrace(database)) {
            Optional<Job> bookmark = bench.bookmark(database);
            String start = database.head();
            Sum written = database.backlog(1_000, Backlog.PER_TRANSACTION);
            // A subscriber outlives a restart of the service, so the one that is timed is already warm.
            standing.drain(standing.from(database, start), written);

            double ours = median(rounds, () -> {
                long launched = Tally.now();
                try (Tailrace fresh = bench.tailrace(database)) {
                    return firstEvent(standing, fresh.from(database, start), written, launched);
                }
            });
            bench.report().figure("startup-tailrace", ours, "s");
            if (bookmark.isPresent()) {
                double theirs = median(rounds, () -> {
                    long launched = Tally.now();
                    try (Debezium debezium = bench.debezium()) {
                        return firstEvent(debezium, bookmark.get(), written, launched);
                    }
                });
                bench.report().figure("startup-debezium", theirs, "s");
                bench.report().atMost("startup-vs-debezium", ours / theirs, 0.5);
            }
        }
    }

    private static double firstEvent(Side side, Job job, Sum written, long launched) throws IOException {
        Receipt receipt =
                side.drain(job.with("sample-every", 1), written).receipts().get(0);
        return (receipt.arrivals().get(0) - launched) / 1e6;
    }

    private static double median(int rounds, Callable<Double> round) throws Exception {
        DoubleStream.Builder seconds = DoubleStream.builder();
        for (int i = 0; i < rounds; i++) {
            seconds.add(round.call());
        }
        return Statistics.percentile(seconds.build(), 50);
    }
}
