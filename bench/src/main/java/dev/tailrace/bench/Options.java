package dev.tailrace.bench;

import dev.tailrace.bench.scenario.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that scenarios heed. */
public final class Options {
    @Option(names = "--quick", description = "Smaller sizes and shorter times.")
    boolean quick;

    @Option(
            names = "--changes",
            paramLabel = "N",
            description = "The size of backlog and snapshot (default: 2000000); shapes follows it.")
    @Nullable
    Integer changes;

    @Option(
            names = "--warm-passes",
            paramLabel = "N",
            description =
                    "Warm passes for each side in backlog, snapshot, scale and shapes, of which the cheapest counts (default: 2, or 1 with --quick).")
    @Nullable
    Integer warmPasses;

    @Option(
            names = "--shape",
            paramLabel = "NAME",
            description = "Measures only this shape beside the plain one; repeatable. One of ${COMPLETION-CANDIDATES}.")
    List<Shape> shapes = new ArrayList<>();

    @Option(names = "--no-debezium", description = "Leaves out Debezium, and the comparisons with it.")
    boolean noDebezium;

    @Option(names = "--heap", paramLabel = "SIZE", description = "The heap of every side (default: 256m).")
    String heap = "256m";

    @Option(
            names = "--service-jvm",
            paramLabel = "OPTION",
            description = "A JVM option or -D setting for the service; repeatable.")
    List<String> serviceJvm = new ArrayList<>();

    @Option(names = "--subscriber-jvm", paramLabel = "OPTION", description = "The same for the SDK's process.")
    List<String> subscriberJvm = new ArrayList<>();

    @Option(names = "--debezium-jvm", paramLabel = "OPTION", description = "The same for Debezium.")
    List<String> debeziumJvm = new ArrayList<>();

    @Option(names = "--sandbox-jvm", paramLabel = "OPTION", description = "The same for the sandbox.")
    List<String> sandboxJvm = new ArrayList<>();

    @Option(names = "--soak-minutes", paramLabel = "N", description = "The length of soak (default: 30).")
    int soakMinutes = 30;
}
