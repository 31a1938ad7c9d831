package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The scenarios, in the order in which they run by default. */
public enum Scenario {
    BACKLOG,
    SNAPSHOT,
    LATENCY,
    QUIET,
    TABLES,
    FANOUT,
    RESUME,
    STALLED,
    MEMORY,
    STARTUP,
    SCALE,
    FEATURES,
    SHAPES,
    ARCHIVE,
    SOAK;

    public static List<Scenario> defaults() {
        return Stream.of(values()).filter(scenario -> scenario != SOAK).toList();
    }

    /** Whether it has nothing to report without the sandbox's statement log. */
    public boolean countsStatements() {
        return this == QUIET || this == TABLES;
    }

    public void run(Bench bench) throws Exception {
        switch (this) {
            case BACKLOG -> Backlog.run(bench);
            case SNAPSHOT -> Snapshot.run(bench);
            case LATENCY -> Latency.againstDebezium(bench);
            case QUIET -> Statements.quiet(bench);
            case TABLES -> Statements.manyTables(bench);
            case FANOUT -> FanOut.live(bench);
            case RESUME -> FanOut.resuming(bench);
            case STALLED -> Latency.besideStalled(bench);
            case MEMORY -> Memory.run(bench);
            case STARTUP -> Startup.run(bench);
            case SCALE -> Scale.run(bench);
            case FEATURES -> Features.run(bench);
            case SHAPES -> Shapes.run(bench);
            case ARCHIVE -> Archive.run(bench);
            case SOAK -> Soak.run(bench);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
