package dev.tailrace.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;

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

    /** Expects a failure with nothing printed but one line on standard error, and returns that to assert on. */
    public static AbstractStringAssert<?> assertFails(Program command, String reason) {
        assertThat(command.awaitExit()).as(command.log()).isNotZero();
        assertThat(command.out()).isEmpty();
        return assertThat(command.err()).hasLineCount(1).contains(reason + ": ");
    }
}
