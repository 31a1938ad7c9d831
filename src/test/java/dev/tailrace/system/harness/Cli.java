package dev.tailrace.system.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged {@code tailrace} command. */
public final class Cli {
    private Cli() {}

    /** Starts a command against one source, in a locale that has no UTF-8. */
    public static Program start(String endpoint, String source, String command, String... arguments) {
        List<String> all = new ArrayList<>(List.of(command, "--server", endpoint, "--source", source));
        all.addAll(List.of(arguments));
        return start(all);
    }

    public static Program start(List<String> arguments) {
        return Program.jar("cli", "cli/target/tailrace.jar", List.of("-Xmx256m"), arguments, Map.of("LC_ALL", "C"));
    }
}
