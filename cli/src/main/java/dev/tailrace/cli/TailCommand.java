package dev.tailrace.cli;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscriber;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.checkpoint.FileCheckpointStore;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code tailrace tail}. */
@Command(name = "tail", description = "Prints changes, one to a line.")
final class TailCommand implements Callable<Integer> {
    private static final Duration LAST_BATCH = Duration.ofSeconds(2);

    enum Format {
        TEXT,
        JSON
    }

    enum Colour {
        AUTO,
        ALWAYS,
        NEVER
    }

    private final Terminal terminal;

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--from",
            paramLabel = "START",
            description = "earliest, now, snapshot, an LSN (after it), at:LSN, a time such as '2h ago', or a position.")
    private @Nullable String from;

    @Option(
            names = "--subscription",
            paramLabel = "NAME",
            description = "Instead of --from: work on this named subscription, and acknowledge what is printed.")
    private @Nullable String named;

    @Option(names = "--until", paramLabel = "END", description = "caught-up, an LSN or a time. Default: follow.")
    private @Nullable String until;

    @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
    private Format format = Format.TEXT;

    @Option(
            names = {"--color", "--colour"},
            paramLabel = "auto|always|never",
            description = "Default: auto, which is on a terminal unless NO_COLOR is set.")
    private Colour colour = Colour.AUTO;

    @Option(
            names = "--snapshot-table",
            paramLabel = "TABLE",
            description = "Copy this selected table afresh while the others go on from the start.")
    private List<String> snapshotTables = new ArrayList<>();

    @Option(names = "--net", description = "One change for each key: the net effect of the range. Needs --until.")
    private boolean net;

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            description = "Keep the position here. Once the file exists, it overrides --from.")
    private @Nullable Path checkpoint;

    @Mixin
    @SuppressWarnings("UnusedVariable") // It declares the options that TableOptions.selections reads.
    private final TableOptions tables = new TableOptions();

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    TailCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (named != null) {
            return work(named);
        }
        if (from == null) {
            throw new IllegalArgumentException("Give --from START or --subscription NAME. See 'tailrace tail --help'.");
        }
        // One reading of the clock serves both ends, so that "2h ago" to "1h ago" is exactly an hour.
        Clock clock = Clock.fixed(terminal.clock().instant(), terminal.clock().getZone());
        Start start = Start.parse(from, clock);
        End end = until == null ? null : End.parse(until, clock);
        List<TableSelection> selections =
                TableOptions.selections(requireNonNull(spec).commandLine().getParseResult());
        List<String> afresh = snapshotTables.stream()
                .flatMap(list -> TableOptions.items("--snapshot-table", list).stream())
                .toList();
        try (TailraceClient client = server.connect(terminal)) {
            var request = new SubscriptionRequest(source.resolve(client), selections, start, end, afresh, net);
            Subscriber subscriber = client.subscriber(request).failFast();
            boolean resumes = false;
            if (checkpoint != null) {
                FileCheckpointStore store = new FileCheckpointStore(checkpoint);
                resumes = store.load().isPresent();
                subscriber.checkpoints(store);
            }
            follow(subscriber, new Commentary(terminal, opening(request, resumes)));
        }
        return CommandLine.ExitCode.OK;
    }

    private int work(String subscription) throws IOException, InterruptedException {
        CommandSpec command = requireNonNull(spec);
        List<OptionSpec> fitting =
                new ArrayList<>(requireNonNull(command.mixins().get("server")).options());
        Stream.of("--subscription", "--format", "--color")
                .map(command::findOption)
                .forEach(fitting::add);
        for (OptionSpec given : command.commandLine().getParseResult().matchedOptions()) {
            if (!fitting.contains(given)) {
                throw new IllegalArgumentException(
                        given.longestName()
                                + " does not go with --subscription, which has its own source, tables and position, and no end.");
            }
        }
        try (TailraceClient client = server.connect(terminal)) {
            follow(client.worker(subscription).failFast(), new Commentary(terminal, List.of()));
        }
        return CommandLine.ExitCode.OK;
    }

    private List<String> opening(SubscriptionRequest request, boolean resumes) {
        List<String> lines = new ArrayList<>();
        if (resumes) {
            lines.add("Resuming from " + checkpoint);
        } else if (request.start() instanceof Start.AtTime at) {
            lines.add("From " + at.time());
        }
        if (request.end() instanceof End.Before before) {
            lines.add("Until " + before.time());
        }
        return lines;
    }

    private void follow(Subscriber subscriber, Commentary commentary) throws IOException, InterruptedException {
        ChangePrinter printer = format == Format.JSON
                ? new JsonPrinter(terminal.out())
                : new DiffPrinter(
                        terminal.out(), colour == Colour.ALWAYS || (colour == Colour.AUTO && terminal.wantsColour()));
        // A position that is kept survives a power cut, so the lines before it must too.
        Flushable disk = checkpoint != null || named != null ? terminal.durability() : () -> {};
        Subscription subscription = subscriber.listener(commentary).onBatch(batch -> {
            if (!batch.changes().isEmpty()) {
                commentary.makeRoom();
                // A worker's partitions each have a thread.
                synchronized (printer) {
                    for (Change change : batch.changes()) {
                        printer.print(change);
                    }
                    printer.flush();
                    disk.flush();
                }
            }
        });
        Thread onInterrupt = new Thread(() -> interrupted(subscription, commentary));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            subscription.await();
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(onInterrupt);
            } catch (IllegalStateException shuttingDown) {
                onInterrupt.join();
            }
        }
    }

    private static void interrupted(Subscription subscription, Commentary commentary) {
        subscription.cancel();
        // The wait is bounded, as the reader of the output may have stopped reading.
        subscription
                .completion()
                .exceptionally(failure -> null)
                .completeOnTimeout(null, LAST_BATCH.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        subscription.position().ifPresent(position -> commentary.say("Resume with --from " + position));
    }
}
