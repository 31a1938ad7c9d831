package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.report.Statistics;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.History;
import dev.tailrace.bench.source.Traffic;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Receipt;
import java.util.List;

/** The delay from the change table to the handler, at 1,000 changes a second and default settings. */
final class Latency {
    private static final int RATE = 1_000;
    private static final int LIVE = 5;
    private static final int STALLED = 50;
    private static final Job SAMPLED = Job.EMPTY.with("sample-every", Traffic.PER_TRANSACTION);

    private Latency() {}

    static void againstDebezium(Bench bench) throws Exception {
        try (Database database = bench.database()) {
            bench.compare(database, "latency-p99", "ms", 0.2, side -> {
                side.follow(database, 1, SAMPLED);
                return p99(bench, "latency-" + side.name(), database, side, 1);
            });
        }
    }

    /** The stalled subscribers stop at their first change, each at its own place in a backlog. */
    static void besideStalled(Bench bench) throws Exception {
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailraceForCrowd(database)) {
            int changes = bench.size(500_000, 100_000);
            History history = History.write(database, changes, STALLED, changes / STALLED / 2);
            // So that the service is warm in both halves.
            tailrace.drain(
                    tailrace.from(database, history.starts().get(0)),
                    history.remainders().get(0));
            tailrace.follow(database, LIVE, SAMPLED);
            double alone = p99(bench, "stalled-0", database, tailrace, LIVE);
            bench.report().figure("stalled-0-p99", alone, "ms");
            tailrace.stall(database, history.starts());
            double beside = p99(bench, "stalled-50", database, tailrace, LIVE);
            bench.report().figure("stalled-50-p99", beside, "ms");
            bench.report().atMost("stalled-p99-vs-none", beside / alone, 1.2);
        }
    }

    private static double p99(Bench bench, String name, Database database, Side side, int subscribers)
            throws Exception {
        side.receive(Traffic.write(database, RATE, bench.size(15, 4)).written(), subscribers);
        Traffic traffic = Traffic.write(database, RATE, bench.size(30, 5));
        List<Receipt> receipts = side.receive(traffic.written(), subscribers);
        bench.report().figure(name + "-written", traffic.rate(), "changes/s");
        bench.report().figure(name + "-median", Statistics.percentile(traffic.delays(receipts), 50), "ms");
        return Statistics.percentile(traffic.delays(receipts), 99);
    }
}
