package dev.tailrace.bench.scenario;

import static java.util.Objects.requireNonNull;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.History;
import dev.tailrace.bench.source.Traffic;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Receipt;
import dev.tailrace.bench.tally.Sum;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** What many subscribers cost the source and the service. */
final class FanOut {
    /** Low enough for one machine to decode and check it a thousand times over. */
    private static final int RATE = 200;

    private static final int RESUMING = 100;

    private record Cost(double cpu, double statements) {}

    private FanOut() {}

    static void live(Bench bench) throws Exception {
        Report report = bench.report();
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailraceForCrowd(database)) {
            // From the most to the fewest, so that compilation does not inflate the cost of the first subscriber.
            tailrace.follow(database, 1_000, Job.EMPTY);
            tailrace.receive(Traffic.write(database, RATE, bench.size(30, 5)).written(), 1_000);
            Map<Integer, Cost> costs = new TreeMap<>();
            for (int subscribers : List.of(1_000, 100, 1)) {
                tailrace.stopAllBut(subscribers);
                costs.put(subscribers, cost(bench, database, tailrace, subscribers));
            }
            Cost one = requireNonNull(costs.remove(1));
            costs.forEach((subscribers, cost) -> {
                if (bench.server().isSandbox()) {
                    // Polls follow a timer, so equal counts can differ by a few.
                    report.atMost(
                            "fanout-" + subscribers + "-statements-vs-one", cost.statements / one.statements, 1.05);
                }
                report.atMost(
                        "fanout-" + subscribers + "-added-cpu-vs-first",
                        (cost.cpu / one.cpu - 1) / (subscribers - 1),
                        0.1);
            });
            report.figure("fanout-peak-resident", tailrace.process().peakResidentMegabytes(), "MB");
        }
    }

    private static Cost cost(Bench bench, Database database, Tailrace tailrace, int subscribers) throws Exception {
        tailrace.receive(Traffic.write(database, RATE, 1).written(), subscribers);
        Callable<Long> statements =
                bench.server().isSandbox() ? bench.server().statementCounter(tailrace.name()) : () -> 0L;
        Pass before = tailrace.meters();
        Sum written = Traffic.write(database, RATE, bench.size(20, 4)).written();
        List<Receipt> receipts = tailrace.receive(written, subscribers);
        Pass pass = tailrace.meters().since(before, written.events(), receipts);
        bench.report().figure("fanout-" + subscribers + "-delivered", pass.rate(), "changes/s");
        Cost cost = new Cost(pass.cpu(), (double) statements.call());
        bench.report().figure("fanout-" + subscribers + "-cpu", 100 * cost.cpu / pass.seconds(), "% of a core");
        if (bench.server().isSandbox()) {
            bench.report()
                    .figure("fanout-" + subscribers + "-statements", cost.statements / pass.seconds(), "statements/s");
        }
        return cost;
    }

    /** The subscribers start a transaction apart. Bytes stand for rows, since the rows are of one size. */
    static void resuming(Bench bench) throws Exception {
        try (Database database = bench.database()) {
            History history = History.write(database, bench.size(500_000, 50_000), RESUMING, 100);
            Pass one = resume(bench, database, history, 1);
            Pass all = resume(bench, database, history, RESUMING);
            bench.report().figure("resume-1-read", one.bytesRead() / 1e6, "MB");
            bench.report().figure("resume-100-read", all.bytesRead() / 1e6, "MB");
            bench.report().figure("resume-100-rate", all.rate(), "events/s");
            bench.report().atMost("resume-100-read-vs-one", (double) all.bytesRead() / one.bytesRead(), 3);
        }
    }

    /** In a new service, whose cache is empty. */
    private static Pass resume(Bench bench, Database database, History history, int subscribers) throws Exception {
        try (Tailrace tailrace = bench.tailraceForCrowd(database)) {
            // Loading classes reads bytes too, so that is done first.
            tailrace.follow(database, 1, Job.EMPTY);
            tailrace.stop();
            return tailrace.drain(
                    history.starts().stream()
                            .limit(subscribers)
                            .map(start -> tailrace.from(database, start))
                            .toList(),
                    history.remainders().subList(0, subscribers));
        }
    }
}
