package dev.tailrace.cli;

import dev.tailrace.client.Coverage;
import dev.tailrace.client.Erasure;
import dev.tailrace.client.TailraceClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailrace archive}, and its subcommands. */
@Command(name = "archive", description = "Shows what the archive covers, or erases a row's history.")
final class ArchiveCommand {
    private ArchiveCommand() {}

    static CommandLine withSubcommands(Terminal terminal) {
        return new CommandLine(new ArchiveCommand())
                .addSubcommand(new ListCommand(terminal))
                .addSubcommand(new EraseCommand(terminal));
    }

    @Command(name = "list", description = "Lists the spans and gaps of each archived table.")
    private static final class ListCommand implements Callable<Integer> {
        private final Terminal terminal;

        @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
        private HistoryCommand.Format format = HistoryCommand.Format.TEXT;

        @Mixin
        private final SourceOption source = new SourceOption();

        @Mixin
        private final ServerOptions server = new ServerOptions();

        ListCommand(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public Integer call() throws Exception {
            List<Coverage> tables;
            try (TailraceClient client = server.connect(terminal)) {
                tables = client.history(source.resolve(client)).listArchive();
            }
            if (tables.isEmpty()) {
                terminal.note("The archive has no table that you may see.");
            } else if (format == HistoryCommand.Format.JSON) {
                CoverageReport.print(tables, new JsonPrinter(terminal.out()));
            } else {
                CoverageReport.print(
                        tables.stream()
                                .flatMap(table -> CoverageReport.lines(table).stream())
                                .toList(),
                        terminal);
            }
            return CommandLine.ExitCode.OK;
        }
    }

    @Command(name = "erase", description = "Removes one row's history up to now, for good, and records that it did.")
    private static final class EraseCommand implements Callable<Integer> {
        private final Terminal terminal;

        @Parameters(paramLabel = "TABLE", description = "Such as dbo.Employee.")
        private String table = "";

        @Mixin
        private final KeyOption key = new KeyOption();

        @Option(names = "--yes", description = "Do not ask first.")
        private boolean yes;

        @Mixin
        private final SourceOption source = new SourceOption();

        @Mixin
        private final ServerOptions server = new ServerOptions();

        EraseCommand(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public Integer call() throws IOException {
            Map<String, String> row = key.resolve();
            try (TailraceClient client = server.connect(terminal)) {
                String name = source.resolve(client);
                if (!yes && !isConfirmed(name)) {
                    terminal.note("Nothing was erased.");
                    return CommandLine.ExitCode.SOFTWARE;
                }
                return report(client.history(name).erase(table, row));
            }
        }

        private boolean isConfirmed(String name) throws IOException {
            if (!terminal.interactive()) {
                throw new IllegalArgumentException(
                        "Erasing cannot be undone, and there is no terminal to ask on. Add --yes.");
            }
            return terminal.agrees("Erase the history of the row %s of %s in source %s? This cannot be undone."
                    .formatted(key, table, name));
        }

        private int report(Erasure erasure) throws IOException {
            terminal.print("Erased the row's history up to %s. Changes removed from the archive: %d."
                    .formatted(CoverageReport.time(erasure.erasedThrough()), erasure.removedChanges()));
            if (erasure.unsearchedSpans() > 0) {
                terminal.note(
                        "NOT_ALL_ERASED: %d of the table's spans were archived under another key, and may still hold the row. Delete it from tailrace.archive with SQL."
                                .formatted(erasure.unsearchedSpans()));
                return CommandLine.ExitCode.SOFTWARE;
            }
            return CommandLine.ExitCode.OK;
        }
    }
}
