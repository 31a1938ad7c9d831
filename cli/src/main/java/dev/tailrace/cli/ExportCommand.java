package dev.tailrace.cli;

import dev.tailrace.client.Coverage;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.TailraceClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tailrace export}. */
@Command(
        name = "export",
        description =
                "Writes a table's past changes. It fails, after writing what is known, if the range is not wholly covered.")
final class ExportCommand implements Callable<Integer> {
    enum Format {
        JSON,
        CSV
    }

    private final Terminal terminal;

    @Mixin
    private final HistoryOptions options = new HistoryOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default) or csv.")
    private Format format = Format.JSON;

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        HistoryRequest request = options.resolve(terminal.clock());
        Coverage coverage;
        try (TailraceClient client = server.connect(terminal)) {
            coverage = export(client.history(source.resolve(client)), request);
        }
        CoverageReport.lines(coverage).forEach(terminal::note);
        if (!coverage.complete()) {
            terminal.note(
                    "NOT_COVERED: The export may lack changes. Only what is listed above is known; the rest of the range is unknown.");
            return CommandLine.ExitCode.SOFTWARE;
        }
        return CommandLine.ExitCode.OK;
    }

    private Coverage export(History history, HistoryRequest request) throws IOException {
        if (format == Format.CSV) {
            CsvPrinter printer = new CsvPrinter(terminal.out(), terminal.isShown());
            Coverage coverage = history.read(request, printer::begin, printer::print);
            printer.flush();
            return coverage;
        }
        JsonPrinter printer = new JsonPrinter(terminal.out());
        Coverage coverage = history.read(request, printer::print);
        printer.flush();
        return coverage;
    }
}
