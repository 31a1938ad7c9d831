package dev.tailrace.bench.scenario;

import static java.util.Objects.requireNonNull;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.process.Workspace;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Pass;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.SlowLink;
import dev.tailrace.bench.tally.Job;
import dev.tailrace.bench.tally.Sum;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Backlogs of other shapes, each with as much data as the plain one, read by one process on each side. */
final class Shapes {
    /** Less than a plain event takes on the wire. */
    private static final int LEAST_BYTES = 190;

    private static final String KEY_PASSWORD = "benchmark";

    private final Bench bench;
    private final SlowLink link;
    private final Map<Shape, Database> databases = new LinkedHashMap<>();
    private final int size;

    private Shapes(Bench bench, SlowLink link) {
        this.bench = bench;
        this.link = link;
        size = bench.changes() / bench.size(4, 5);
    }

    static void run(Bench bench) throws Exception {
        // Starting Debezium's engine three times for each shape takes too long for a quick run.
        boolean withDebezium = bench.hasDebezium() && !bench.isQuick();
        try (SlowLink link = new SlowLink(bench.server(), Duration.ofMillis(5));
                Debezium debezium = withDebezium ? bench.debezium() : null) {
            Shapes shapes = new Shapes(bench, link);
            try {
                shapes.measure(debezium);
            } finally {
                for (Database database : shapes.databases.values()) {
                    database.close();
                }
            }
        }
    }

    /** Throws if the service read so little that it must have answered from its cache. */
    static Pass uncached(Pass pass, int weight) {
        if (pass.bytesRead() < pass.events() * weight * LEAST_BYTES) {
            throw new IllegalStateException(
                    "The service read only " + pass.bytesRead() + " bytes for " + pass.events() + " events");
        }
        return pass;
    }

    private void measure(@Nullable Debezium debezium) throws Exception {
        for (Shape shape : Shape.values()) {
            databases.put(shape, shape.create(bench.server(), size));
        }
        Path certificate = Workspace.file("service.pem");
        try (Tailrace tailrace =
                bench.tailrace(List.copyOf(databases.values()), serviceOptions(certificate), List.of())) {
            Job secure = Job.EMPTY.with("endpoint", tailrace.tlsEndpoint()).with("trust", certificate);
            double plain = Double.NaN;
            for (Shape shape : Stream.of(Shape.values()).filter(bench::measures).toList()) {
                Database database = database(shape);
                Job theirs = debezium == null
                        ? Job.EMPTY
                        : debezium.bookmark(database).with(tuned(shape));
                Job ours = tailrace.from(database, database.head()).with(shape == Shape.TLS ? secure : Job.EMPTY);
                Sum written = shape.write(database, size);
                double cpu = report(shape, tailrace, uncached(warm(shape, tailrace, ours, written), shape.weight()));
                if (shape == Shape.PLAIN) {
                    plain = cpu;
                } else {
                    bench.report().atMost("shape-" + shape + "-cpu-vs-plain", cpu / shape.weight() / plain, 3);
                }
                if (debezium != null) {
                    double peer = report(shape, debezium, warm(shape, debezium, theirs, written));
                    bench.report().atMost("shape-" + shape + "-cpu-vs-debezium", cpu / peer, 0.25);
                }
                // Dropping it at once would leave the service retrying, so only its rows go.
                database.discardChanges();
            }
        }
    }

    private Pass warm(Shape shape, Side side, Job job, Sum written) throws IOException {
        // The first shape also has to warm up the process.
        int passes = shape == Shape.PLAIN ? bench.size(3, 8) : 1;
        for (int i = 0; i < passes; i++) {
            side.drain(job, written);
        }
        return Race.cheapest(bench, side, job, written);
    }

    private double report(Shape shape, Side side, Pass pass) {
        bench.report().figure("shape-" + shape + "-" + side.name() + "-rate", pass.rate(), "events/s");
        bench.report().figure("shape-" + shape + "-" + side.name() + "-cpu", pass.cpuPerMillion(), "CPU s/million");
        return pass.cpuPerMillion();
    }

    /** Debezium's queue is bounded in events, so it is shortened for large ones to fit the heap. */
    private Job tuned(Shape shape) {
        int batch = Math.max(8, Integer.parseInt(Debezium.TUNED.get("max.batch.size")) / shape.weight());
        Job job = Debezium.TUNED.with("max.batch.size", batch).with("max.queue.size", 2 * batch);
        return switch (shape) {
            case TLS -> job.with("driver.encrypt", true);
            case DISTANT -> job.with("database.hostname", link.host()).with("database.port", link.port());
            default -> job;
        };
    }

    private List<String> serviceOptions(Path certificate) throws IOException, InterruptedException {
        Path keys = Workspace.file("service.p12");
        keytool(keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1");
        keytool(keys, "-exportcert", "-rfc", "-file", certificate.toString());
        Database distant = database(Shape.DISTANT);
        return List.of(
                "-Dtailrace.cache-size=" + 4 * databases.size() + "M",
                "-Dquarkus.http.ssl-port=0",
                "-Dquarkus.http.ssl.certificate.key-store-file=" + keys,
                "-Dquarkus.http.ssl.certificate.key-store-password=" + KEY_PASSWORD,
                "-D" + Tailrace.key(database(Shape.TLS), "tls") + "=trust",
                "-D" + Tailrace.key(distant, "url") + "=" + Tailrace.url(link.host(), link.port(), distant));
    }

    private static void keytool(Path keys, String... command) throws IOException, InterruptedException {
        Jvm.tool(
                "keytool",
                Stream.concat(Stream.of(command), Stream.of("-keystore", keys.toString(), "-storepass", KEY_PASSWORD))
                        .toList());
    }

    private Database database(Shape shape) {
        return requireNonNull(databases.get(shape));
    }
}
