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
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What each feature costs beside the plain stream: CPU of service and subscriber together, for each change in the log. */
final class Features {
    private static final Layout PROJECTED = Layout.PLAIN.first(4);
    private static final String WHOLE_KEY = UUID.randomUUID().toString();
    private static final String NARROW_KEY = UUID.randomUUID().toString();

    private Features() {}

    static void run(Bench bench) throws Exception {
        int changes = bench.size(1_000_000, 100_000);
        try (Database database = bench.database();
                Database state = new Database(bench.server(), Layout.PLAIN, 0);
                Tailrace tailrace = bench.tailrace(database, settings(bench, database, state))) {
            Job plain = tailrace.from(database, database.head()).with("token", WHOLE_KEY);
            Sum all = database.backlog(changes, Backlog.PER_TRANSACTION);
            Sum matching = Layout.PLAIN.sum(
                    Image.INSERTED, LongStream.range(0, changes).filter(id -> Layout.customer(id) < 50_000));
            Sum narrow = PROJECTED.sum(Image.INSERTED, LongStream.range(0, changes));
            String predicate = "Customer < 50000 && Price >= 0 && Code.startsWith('SKU')";

            Map<String, Callable<Pass>> features = new LinkedHashMap<>();
            features.put("cel", () -> tailrace.drain(plain.with("where", predicate), matching));
            features.put("projection", () -> tailrace.drain(plain.with("columns", PROJECTED.names()), narrow));
            features.put("column-grants", () -> tailrace.drain(plain.with("token", NARROW_KEY), narrow));
            features.put("net", () -> tailrace.drain(plain.with("net", true), all));
            features.put("consumer-group", () -> tailrace.drain(plain.with("partitions", 4), all));
            features.put("history", () -> tailrace.drain(plain.with("handler", "history"), all));
            features.put("jdbc", () -> tailrace.drain(plain.with("source", "jdbc"), all));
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
            judge(bench, "cli-json", Cli.tail(tailrace, plain, all, bench.jvm()), changes / 2, base);
            judge(bench, "cli-export", Cli.export(tailrace, plain, all, bench.jvm()), changes / 2, base);
        }
    }

    /** The database is also the source {@code jdbc}. One caller is granted every column, and another a few. */
    private static String[] settings(Bench bench, Database database, Database state) {
        String jdbc = "jdbc:sqlserver://%s:%d;databaseName=%s"
                .formatted(bench.server().host(), bench.server().port(), database.name());
        return Stream.of(
                        Tailrace.connection("tailrace.sources.jdbc", jdbc, database),
                        Tailrace.connection("tailrace.state", Tailrace.url(state), database),
                        caller("whole", WHOLE_KEY),
                        caller("narrow", NARROW_KEY),
                        Stream.of(
                                "-Dtailrace.access.callers.narrow.grants.all.columns=" + PROJECTED.names(),
                                "-Dtailrace.cache-size=" + bench.size(64, 16) + "M"))
                .flatMap(options -> options)
                .toArray(String[]::new);
    }

    private static Stream<String> caller(String name, String key) {
        return Stream.of("api-key=" + key, "grants.all.source=*", "grants.all.tables=*")
                .map(setting -> "-Dtailrace.access.callers." + name + "." + setting);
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
