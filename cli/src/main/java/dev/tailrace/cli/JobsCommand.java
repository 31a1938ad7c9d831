package dev.tailrace.cli;

import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.Times;
import dev.tailrace.client.admin.CaptureState;
import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.SetupChange;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tailrace jobs}. */
@Command(name = "jobs", description = "Shows the settings of the capture and cleanup jobs, or changes them.")
final class JobsCommand extends ChangeCommand {
    @Option(
            names = {"--max-trans", "--maxtrans"},
            paramLabel = "N",
            description = "Transactions in one scan of the log.")
    private @Nullable Integer maxTransactions;

    @Option(
            names = {"--max-scans", "--maxscans"},
            paramLabel = "N",
            description = "Scans before the capture job sleeps.")
    private @Nullable Integer maxScans;

    @Option(names = "--polling-interval", paramLabel = "TIME", description = "How long it sleeps, such as 1s.")
    private Optional<String> pollingInterval = Optional.empty();

    @Option(names = "--retention", paramLabel = "TIME", description = "How long changes are kept, such as 7d.")
    private Optional<String> retention = Optional.empty();

    @Option(names = "--threshold", paramLabel = "N", description = "Rows that one statement of the cleanup deletes.")
    private @Nullable Long threshold;

    JobsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() {
        return SetupChange.jobs(new JobSettings(
                maxTransactions,
                maxScans,
                pollingInterval.map(Times::duration).orElse(null),
                retention.map(Times::duration).orElse(null),
                threshold));
    }

    @Override
    public Integer call() throws IOException {
        if (!change().equals(SetupChange.jobs(JobSettings.NONE))) {
            return super.call();
        }
        try (TailraceClient client = server.connect(terminal)) {
            Grid grid = new Grid();
            describe(client.admin(source.resolve(client)).describe(), grid);
            grid.print(terminal);
        }
        return CommandLine.ExitCode.OK;
    }

    static void describe(CaptureState state, Grid grid) {
        if (state.jobs().isEmpty()) {
            grid.add(
                    "Jobs",
                    state.instances().isEmpty()
                            ? "none until a table is captured"
                            : "missing, or hidden from the source's login");
            return;
        }
        JobSettings jobs = state.jobs().get();
        grid.add(
                "Capture job",
                jobs.pollingInterval() == null
                        ? "missing"
                        : "max-trans %d, max-scans %d, polling-interval %s"
                                .formatted(jobs.maxTransactions(), jobs.maxScans(), text(jobs.pollingInterval())));
        grid.add(
                "Cleanup job",
                jobs.retention() == null
                        ? "missing"
                        : "retention %s, threshold %d".formatted(text(jobs.retention()), jobs.threshold()));
    }

    /** In the largest unit that is exact. */
    private static String text(Duration time) {
        long seconds = time.toSeconds();
        if (seconds == 0 || seconds % 60 != 0) {
            return seconds + "s";
        }
        return seconds % 86_400 == 0
                ? time.toDays() + "d"
                : seconds % 3_600 == 0 ? time.toHours() + "h" : time.toMinutes() + "m";
    }
}
