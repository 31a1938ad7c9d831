package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.report.Statistics;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Traffic;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** One subscriber stays while others come, stall, catch up and go. What the service holds between rounds must not grow. */
final class Soak {
    static final String TRACK_DIRECT_MEMORY = "-XX:NativeMemoryTracking=summary";

    private static final int VISITORS = 20;
    private static final int ROUND_SECONDS = 10;
    private static final int FEWEST_ROUNDS = 3;

    private Soak() {}

    static void run(Bench bench) throws Exception {
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailraceForCrowd(database, TRACK_DIRECT_MEMORY)) {
            Jvm service = tailrace.process();
            List<Gauge> gauges = new ArrayList<>(List.of(
                    new Gauge("live-heap", "MB", service::liveHeapMegabytes, new ArrayList<>()),
                    new Gauge("direct", "MB", service::directMegabytes, new ArrayList<>()),
                    new Gauge("threads", "threads", () -> (double) service.threads(), new ArrayList<>()),
                    new Gauge("descriptors", "descriptors", () -> (double) service.descriptors(), new ArrayList<>())));
            if (bench.server().isSandbox()) {
                gauges.add(new Gauge("prepared-handles", "handles", database::preparedHandles, new ArrayList<>()));
            }
            String beginning = database.head();
            tailrace.follow(database, 1, Job.EMPTY);
            long end = System.nanoTime() + bench.soakLength().toNanos();
            int rounds = 0;
            for (; rounds < FEWEST_ROUNDS || System.nanoTime() < end; rounds++) {
                round(database, tailrace, beginning);
                for (Gauge gauge : gauges) {
                    gauge.readings.add(gauge.meter.call());
                }
            }
            bench.report().figure("soak-rounds", rounds, "rounds");
            for (Gauge gauge : gauges) {
                bench.report().figure("soak-" + gauge.name, gauge.readings.get(rounds - 1), gauge.unit);
                bench.report().atMost("soak-" + gauge.name + "-growth", Statistics.growth(gauge.readings), 1.1);
            }
        }
    }

    private record Gauge(String name, String unit, Callable<Double> meter, List<Double> readings) {}

    private static void round(Database database, Tailrace tailrace, String beginning) throws Exception {
        Job late = tailrace.from(database, database.head());
        tailrace.follow(database, VISITORS, Job.EMPTY);
        tailrace.stall(database, List.of(beginning, "snapshot"));
        Sum written = Traffic.write(database, 1_000, ROUND_SECONDS).written();
        tailrace.start(late);
        tailrace.receive(written, 1 + VISITORS + 1);
        tailrace.stopAllBut(1);
    }
}
