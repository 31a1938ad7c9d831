package dev.tailrace.bench;

import dev.tailrace.bench.report.Report;
import dev.tailrace.bench.scenario.Shape;
import dev.tailrace.bench.side.Debezium;
import dev.tailrace.bench.side.Side;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.Layout;
import dev.tailrace.bench.source.Server;
import dev.tailrace.bench.tally.Job;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a scenario works with: the source, the sizes, the contestants and the report. */
public final class Bench {
    private final Options options;
    private final Server server;
    private final Report report;

    Bench(Options options, Server server, Report report) {
        this.options = options;
        this.server = server;
        this.report = report;
    }

    public Server server() {
        return server;
    }

    public Report report() {
        return report;
    }

    public boolean isQuick() {
        return options.quick;
    }

    public int size(int full, int quick) {
        return options.quick ? quick : full;
    }

    public int changes() {
        return options.changes == null ? size(2_000_000, 400_000) : options.changes;
    }

    public int warmPasses() {
        return options.warmPasses == null ? size(2, 1) : options.warmPasses;
    }

    public boolean measures(Shape shape) {
        return shape == Shape.PLAIN || options.shapes.isEmpty() || options.shapes.contains(shape);
    }

    public Duration soakLength() {
        return Duration.ofMinutes(options.soakMinutes);
    }

    public boolean hasDebezium() {
        return !options.noDebezium;
    }

    /** A captured table of the plain layout. */
    public Database database() throws SQLException, InterruptedException {
        return database(Layout.PLAIN, 1);
    }

    public Database database(Layout layout, int tables) throws SQLException, InterruptedException {
        return new Database(server, layout, tables).capture();
    }

    public Tailrace tailrace(Database source, String... serviceOptions) throws IOException, InterruptedException {
        return tailrace(List.of(source), List.of(serviceOptions), List.of());
    }

    /** For many subscribers, whose one process stands for many and so gets more memory. The service gets no more. */
    public Tailrace tailraceForCrowd(Database source, String... serviceOptions)
            throws IOException, InterruptedException {
        return tailrace(List.of(source), List.of(serviceOptions), List.of("-Xmx3g", "-XX:MaxDirectMemorySize=2g"));
    }

    public Tailrace tailrace(List<Database> sources, List<String> serviceOptions, List<String> subscriberOptions)
            throws IOException, InterruptedException {
        return new Tailrace(
                sources, jvm(serviceOptions, options.serviceJvm), jvm(subscriberOptions, options.subscriberJvm));
    }

    /** Runs the same steps on each side in turn, and reports Tailrace's figure over Debezium's. */
    public void compare(Database source, String name, String unit, double limit, Trial trial) throws Exception {
        double ours;
        try (Tailrace tailrace = tailrace(source)) {
            ours = trial.run(tailrace);
            report.figure(name + "-tailrace", ours, unit);
        }
        if (hasDebezium()) {
            try (Debezium debezium = debezium()) {
                double theirs = trial.run(debezium);
                report.figure(name + "-debezium", theirs, unit);
                report.atMost(name + "-vs-debezium", ours / theirs, limit);
            }
        }
    }

    /** Steps that give one figure. */
    @FunctionalInterface
    public interface Trial {
        double run(Side side) throws Exception;
    }

    public Debezium debezium(String... jvmOptions) throws IOException {
        return new Debezium(server, jvm(List.of(jvmOptions), options.debeziumJvm));
    }

    /** As {@link Debezium#bookmark}, in a process that is then ended, so that the next one starts cold. */
    public Optional<Job> bookmark(Database database) throws Exception {
        if (!hasDebezium()) {
            return Optional.empty();
        }
        try (Debezium debezium = new Debezium(server, jvm(List.of("-XX:TieredStopAtLevel=1"), List.of()))) {
            return Optional.of(debezium.bookmark(database));
        }
    }

    /** The options that every side's JVM gets. */
    public List<String> jvm() {
        return List.of("-Xmx" + options.heap, "-XX:MaxDirectMemorySize=128m", "-XX:+ExitOnOutOfMemoryError");
    }

    private List<String> jvm(List<String> scenarios, List<String> users) {
        return Stream.of(jvm(), scenarios, users).flatMap(List::stream).toList();
    }
}
