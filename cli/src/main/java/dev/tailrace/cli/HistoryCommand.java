package dev.tailrace.cli;

import dev.tailrace.client.Column;
import dev.tailrace.client.Coverage;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.RowAsOf;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tailrace history}. */
@Command(name = "history", description = "Shows when a row changed and how, or the row as it was at a time.")
final class HistoryCommand implements Callable<Integer> {
    enum Format {
        TEXT,
        JSON
    }

    private final Terminal terminal;

    @Mixin
    private final KeyOption key = new KeyOption();

    @Mixin
    private final HistoryOptions options = new HistoryOptions();

    @Option(names = "--as-of", paramLabel = "TIME", description = "Show the row as it was then, not its changes.")
    private @Nullable String asOf;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    private Format format = Format.TEXT;

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    HistoryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        HistoryRequest request = options.resolve(terminal.clock()).withKey(key.resolve());
        Instant time = asOf == null ? null : Times.parse(asOf, terminal.clock());
        if (time != null && (request.from().isPresent() || request.until().isPresent())) {
            throw new IllegalArgumentException("--as-of is one time, so it goes with neither --from nor --until.");
        }
        try (TailraceClient client = server.connect(terminal)) {
            History history = client.history(source.resolve(client));
            if (time == null) {
                printChanges(history, request);
            } else {
                RowAsOf row = history.rowAsOf(request.table(), request.key(), request.columns(), time);
                if (format == Format.JSON) {
                    printJson(row, time);
                } else {
                    printText(row, time);
                }
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private void printChanges(History history, HistoryRequest request) throws Exception {
        if (format == Format.JSON) {
            JsonPrinter printer = new JsonPrinter(terminal.out());
            CoverageReport.print(List.of(history.read(request, printer::print)), printer);
            return;
        }
        DiffPrinter printer = new DiffPrinter(terminal.out(), terminal.wantsColour());
        AtomicBoolean any = new AtomicBoolean();
        Coverage coverage = history.read(request, past -> {
            any.set(true);
            printer.print(past.change(), past.changedBy());
        });
        printer.flush();
        if (!any.get()) {
            terminal.print("No change of this row is known.");
        }
        CoverageReport.print(CoverageReport.withVerdict(coverage), terminal);
    }

    private void printText(RowAsOf answer, Instant time) throws IOException {
        String heading = "As of " + CoverageReport.time(time) + " the row ";
        if (answer instanceof RowAsOf.Present present) {
            terminal.print(heading + "was:");
            Grid grid = new Grid();
            List<Column> columns = present.row().schema().columns();
            for (int i = 0; i < columns.size(); i++) {
                grid.add("", columns.get(i).name(), DiffPrinter.show(present.row(), i));
            }
            grid.print(terminal);
        } else {
            terminal.print(heading
                    + (answer instanceof RowAsOf.Unknown unknown ? "is unknown. " + unknown.why() : "did not exist."));
        }
        CoverageReport.print(CoverageReport.lines(answer.coverage()), terminal);
    }

    private void printJson(RowAsOf answer, Instant time) throws Exception {
        JsonPrinter printer = new JsonPrinter(terminal.out());
        printer.printObject(json -> {
            json.writeStringField("as_of", CoverageReport.time(time));
            if (answer instanceof RowAsOf.Present present) {
                json.writeStringField("state", "present");
                printer.addRow(present.row());
            } else if (answer instanceof RowAsOf.Unknown unknown) {
                json.writeStringField("state", "unknown");
                json.writeStringField("why", unknown.why());
            } else {
                json.writeStringField("state", "absent");
            }
            CoverageReport.write(answer.coverage(), json, printer);
        });
        printer.flush();
    }
}
