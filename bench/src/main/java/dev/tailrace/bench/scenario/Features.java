package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.side.Cli;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;

/** What each feature costs beside the plain stream: CPU of service and subscriber together, for each change in the log. */
final class Features {
    private static final int PROJECTED = 4;

    private Features() {}

    static void run(Bench bench) throws Exception {
        int changes = bench.size(1_000_000, 100_000);
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailrace(database, "-Dtailrace.cache-size=" + bench.size(32, 8) + "M")) {
            Job plain = tailrace.from(database, database.head());
            Sum all = database.backlog(changes, Backlog.PER_TRANSACTION);
            Layout projected = Layout.PLAIN.first(PROJECTED);
            Sum matching = Layout.PLAIN.sum(
                    Image.INSERTED, LongStream.range(0, changes).filter(id -> Layout.customer(id) < 50_000));
            Sum narrow = projected.sum(Image.INSERTED, LongStream.range(0, changes));
            String predicate = "Customer < 50000 && Price >= 0 && Code.startsWith('SKU')";

            Map<String, Callable<Pass>> features = new LinkedHashMap<>();
            features.put("cel", () -> tailrace.drain(plain.with("where", predicate), matching));
            features.put("projection", () -> tailrace.drain(plain.with("columns", projected.names()), narrow));
            features.put("net", () -> tailrace.drain(plain.with("net", true), all));
            features.put("partitions", () -> tailrace.drain(plain.with("partitions", 4), all));
            features.put("record", () -> tailrace.drain(plain.with("handler", "record"), all));
            features.put("flow", () -> tailrace.drain(plain.with("handler", "flow"), all));

            // Every path runs before any is measured, so that all of them meet the same compiled code.
            tailrace.drain(plain, all);
            for (Callable<Pass> feature : features.values()) {
                feature.call();
            }
            tailrace.drain(plain, all);
            double base = report(bench, "plain", Shapes.uncached(tailrace.drain(plain, all), 1), changes);
            for (Map.Entry<String, Callable<Pass>> feature : features.entrySet()) {
                judge(bench, feature.getKey(), feature.getValue().call(), changes, base);
            }
            Pass cli = Cli.drain(tailrace, plain, all, bench.jvm());
            judge(bench, "cli-json", cli, cli.events(), base);
        }
    }

    private static void judge(Bench bench, String name, Pass pass, long changes, double base) {
        bench.report().atMost("feature-" + name + "-cpu-vs-plain", report(bench, name, pass, changes) / base, 3);
    }

    private static double report(Bench bench, String name, Pass pass, long changes) {
        double millions = changes / 1e6;
        bench.report().figure("feature-" + name + "-rate", changes / pass.seconds(), "changes/s");
        bench.report().figure("feature-" + name + "-cpu", pass.cpu() / millions, "CPU s/million");
        bench.report().figure("feature-" + name + "-subscriber-cpu", pass.subscriberCpu() / millions, "CPU s/million");
        return (pass.cpu() + pass.subscriberCpu()) / millions;
    }
}
