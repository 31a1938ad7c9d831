package dev.tailrace.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code tailrace completion}. */
@Command(
        name = "completion",
        description = "Prints the completion script for bash and zsh: source <(tailrace completion).")
final class CompletionCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    private @Nullable CommandSpec spec;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        CommandSpec root = requireNonNull(spec).root();
        terminal.out().write(AutoComplete.bash(root.name(), root.commandLine()).getBytes(StandardCharsets.UTF_8));
        return CommandLine.ExitCode.OK;
    }
}
