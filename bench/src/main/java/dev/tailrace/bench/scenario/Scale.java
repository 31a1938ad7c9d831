package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.History;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** Ten times the backlog, tables or subscribers. The two cases take turns, and the shortest time of each counts. */
final class Scale {
    /** Small enough that the smaller backlog fills it, and that no pass is served from it. */
    private static final String CACHE = "-Dtailrace.cache-size=4M";

    private Scale() {}

    static void run(Bench bench) throws Exception {
        backlog(bench);
        tables(bench);
        subscribers(bench);
    }

    private static void backlog(Bench bench) throws Exception {
        int changes = bench.size(2_000_000, 400_000);
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailrace(database, CACHE)) {
            History history = History.write(database, changes, 2, changes / 10 * 9);
            Job large = tailrace.from(database, history.starts().get(0));
            Job small = tailrace.from(database, history.starts().get(1));
            tailrace.drain(small, history.remainders().get(1));
            double smallHeap = tailrace.process().liveHeapMegabytes();
            tailrace.drain(large, history.remainders().get(0));
            double largeHeap = tailrace.process().liveHeapMegabytes();
            // The full collection has shrunk the heap, and this pass lets it grow back.
            tailrace.drain(small, history.remainders().get(1));
            compare(
                    bench,
                    "backlog",
                    () -> tailrace.drain(large, history.remainders().get(0)),
                    () -> tailrace.drain(small, history.remainders().get(1)));
            bench.report().figure("scale-backlog-live-heap", largeHeap, "MB");
            bench.report().atMost("scale-backlog-live-heap-10x-vs-1x", largeHeap / smallHeap, 1.1);
        }
    }

    /** Every table is busy, with the same number of rows. */
    private static void tables(Bench bench) throws Exception {
        int tables = bench.size(500, 200);
        int rows = bench.size(1_000, 300);
        try (Database many = bench.database(Layout.PLAIN, tables);
                Database few = bench.database(Layout.PLAIN, tables / 10);
                Tailrace tailrace = bench.tailrace(List.of(many, few), List.of(CACHE), List.of())) {
            compare(bench, "tables", busy(tailrace, many, tables, rows), busy(tailrace, few, tables / 10, rows));
        }
    }

    private static Callable<Pass> busy(Tailrace tailrace, Database database, int tables, int rows) throws Exception {
        Job job = tailrace.from(database, database.head());
        Sum written = database.insert(tables * rows, Backlog.PER_TRANSACTION, tables);
        return () -> Shapes.uncached(tailrace.drain(job, written), 1);
    }

    private static void subscribers(Bench bench) throws Exception {
        int changes = bench.size(100_000, 10_000);
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailraceForCrowd(database)) {
            compare(
                    bench,
                    "subscribers",
                    () -> crowd(tailrace, database, 100, changes),
                    () -> crowd(tailrace, database, 10, changes));
        }
    }

    private static Pass crowd(Tailrace tailrace, Database database, int subscribers, int changes) throws Exception {
        Job job = tailrace.from(database, database.head());
        Sum written = database.backlog(changes, Backlog.PER_TRANSACTION);
        return tailrace.drain(Collections.nCopies(subscribers, job), Collections.nCopies(subscribers, written));
    }

    private static void compare(Bench bench, String what, Callable<Pass> large, Callable<Pass> small) throws Exception {
        double longer = Double.POSITIVE_INFINITY;
        double shorter = Double.POSITIVE_INFINITY;
        for (int pass = 0; pass <= bench.warmPasses(); pass++) {
            longer = Math.min(longer, large.call().seconds());
            shorter = Math.min(shorter, small.call().seconds());
        }
        bench.report().figure("scale-" + what + "-time-1x", shorter, "s");
        bench.report().figure("scale-" + what + "-time-10x", longer, "s");
        bench.report().atMost("scale-" + what + "-time-10x-vs-1x", longer / shorter, 10);
    }
}
