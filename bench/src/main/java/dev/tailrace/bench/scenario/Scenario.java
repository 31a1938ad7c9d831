package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import java.util.List;
import java.util.Locale;

/** The scenarios, in the order in which they run by default. */
public enum Scenario {
    BACKLOG,
    SNAPSHOT;

    public static List<Scenario> defaults() {
        return List.of(values());
    }

    public void run(Bench bench) throws Exception {
        switch (this) {
            case BACKLOG -> Backlog.run(bench);
            case SNAPSHOT -> Snapshot.run(bench);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
