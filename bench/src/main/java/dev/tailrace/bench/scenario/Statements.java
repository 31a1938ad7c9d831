package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.tally.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** How many statements each side sends to the source, at its default settings. */
final class Statements {
    /** Longer than Tailrace takes a source for active after its last change. */
    private static final Duration SETTLING = Duration.ofSeconds(12);

    private static final int TABLES = 500;
    private static final int ACTIVE = 5;

    private Statements() {}

    /** The sides follow at the same time, since only counts are taken. */
    static void quiet(Bench bench) throws Exception {
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailrace(database);
                Debezium debezium = bench.hasDebezium() ? bench.debezium() : null) {
            List<Side> sides = debezium == null ? List.of(tailrace) : List.of(tailrace, debezium);
            for (Side side : sides) {
                side.follow(database, 1, Job.EMPTY);
            }
            database.startCaptureJob();
            Thread.sleep(SETTLING.toMillis());
            List<Callable<Long>> counters = new ArrayList<>();
            for (Side side : sides) {
                counters.add(bench.server().statementCounter(side.name()));
            }
            int seconds = bench.size(60, 10);
            Thread.sleep(seconds * 1_000L);
            double[] rates = new double[sides.size()];
            for (int i = 0; i < rates.length; i++) {
                rates[i] = (double) counters.get(i).call() / seconds;
                bench.report().figure("quiet-statements-" + sides.get(i).name(), rates[i], "statements/s");
            }
            if (debezium != null) {
                bench.report().atMost("quiet-statements-vs-debezium", rates[0] / rates[1], 1);
            }
        }
    }

    /** Each move of the head brings rows for five tables, and the next waits until they have arrived. */
    static void manyTables(Bench bench) throws Exception {
        int moves = bench.size(30, 5);
        try (Database database = bench.database(Layout.PLAIN, TABLES)) {
            bench.compare(database, "tables-statements", "statements/move", 0.1, side -> {
                side.follow(database, 1, Job.EMPTY);
                move(database, side, 2);
                Callable<Long> statements = bench.server().statementCounter(side.name());
                Pass before = side.meters();
                move(database, side, moves);
                double cpu = side.meters().cpu() - before.cpu();
                bench.report().figure("tables-cpu-" + side.name(), 1e3 * cpu / moves, "CPU ms/move");
                return (double) statements.call() / moves;
            });
        }
    }

    private static void move(Database database, Side side, int times) throws Exception {
        for (int i = 0; i < times; i++) {
            side.receive(database.insert(ACTIVE * 10, 10, ACTIVE), 1);
        }
    }
}
