package dev.tailrace.cli;

import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.Times;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which past changes of which table. */
final class HistoryOptions {
    @Parameters(paramLabel = "TABLE", description = "Such as dbo.Employee.")
    private String table = "";

    @Option(
            names = "--column",
            paramLabel = "NAME",
            description = "Only this column beside the key, and only updates that change it. Repeatable.")
    private List<String> columns = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Commits at or after this time. Default: as far back as is known.")
    private @Nullable String from;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Commits before this time. Default: all that is captured.")
    private @Nullable String until;

    HistoryRequest resolve(Clock clock) {
        return new HistoryRequest(
                table,
                Map.of(),
                columns,
                Optional.ofNullable(from).map(time -> Times.parse(time, clock)),
                Optional.ofNullable(until).map(time -> Times.parse(time, clock)));
    }
}
