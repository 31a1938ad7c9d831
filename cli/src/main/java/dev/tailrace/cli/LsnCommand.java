package dev.tailrace.cli;

import dev.tailrace.client.LogPoint;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.NotFoundException;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TimeRelation;
import dev.tailrace.client.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailrace lsn}. */
@Command(
        name = "lsn",
        description = "Finds the commit nearest to a time, or the time of an LSN, and prints its LSN and time.")
final class LsnCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "TIME|LSN",
            arity = "1..*",
            description = "Such as 2027-01-02 15:04, 2h ago, or 0x0000002D000005880003.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--relation",
            paramLabel = "RELATION",
            description =
                    "Of the commit to the time: before, at-or-before, after or at-or-after (the default). SQL Server's names, such as 'largest less than', work too.")
    private String relation = "at-or-after";

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    LsnCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        String typed = String.join(" ", words);
        try (TailraceClient client = server.connect(terminal)) {
            boolean meantAsLsn =
                    Lsn.tryParse(typed).isPresent() || typed.strip().matches("0[xX].*");
            LogPoint point = meantAsLsn
                    ? timeOf(client, new Lsn(typed))
                    : nearest(client, Times.parse(typed, terminal.clock()), relation());
            terminal.print(Grid.cell(Optional.of(point)));
        }
        return CommandLine.ExitCode.OK;
    }

    private LogPoint timeOf(TailraceClient client, Lsn lsn) {
        return new LogPoint(
                lsn,
                client.lsnToTime(source.resolve(client), lsn)
                        .orElseThrow(() -> noCommit("The source retains no commit at " + lsn + ".")));
    }

    private LogPoint nearest(TailraceClient client, Instant time, TimeRelation wanted) {
        LogPoint point = client.timeToLsn(source.resolve(client), time, wanted)
                .orElseThrow(() -> noCommit("Capture has not yet got past " + time + "."));
        terminal.note("Took the time as " + time);
        return point;
    }

    private TimeRelation relation() {
        return switch (relation.strip().toLowerCase(Locale.ROOT).replaceAll("[ _]+", "-")) {
            case "before", "largest-less-than" -> TimeRelation.LARGEST_LESS_THAN;
            case "at-or-before", "largest-less-than-or-equal" -> TimeRelation.LARGEST_LESS_THAN_OR_EQUAL;
            case "after", "smallest-greater-than" -> TimeRelation.SMALLEST_GREATER_THAN;
            case "at-or-after", "smallest-greater-than-or-equal" -> TimeRelation.SMALLEST_GREATER_THAN_OR_EQUAL;
            default ->
                throw new IllegalArgumentException(
                        "'" + relation + "' is not one of before, at-or-before, after and at-or-after.");
        };
    }

    private static NotFoundException noCommit(String detail) {
        return new NotFoundException("COMMIT_NOT_FOUND", detail, null, null);
    }
}
