package dev.tailrace.cli;

import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.SourceStatus;
import dev.tailrace.client.TailraceClient;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tailrace sources}. */
@Command(name = "sources", description = "Lists the service's sources, with their health.")
final class SourcesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final ServerOptions server = new ServerOptions();

    SourcesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Grid grid = new Grid();
        grid.add("SOURCE", "DATABASE", "CAPTURE", "HEAD", "PROBLEM");
        try (TailraceClient client = server.connect(terminal)) {
            for (SourceInfo source : client.listSources()) {
                SourceStatus status = source.status();
                grid.add(
                        source.name(),
                        source.database(),
                        status.capture().name().toLowerCase(Locale.ROOT),
                        Grid.cell(status.head()),
                        status.problem());
            }
        }
        grid.print(terminal);
        return CommandLine.ExitCode.OK;
    }
}
