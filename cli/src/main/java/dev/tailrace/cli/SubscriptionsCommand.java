package dev.tailrace.cli;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Lsn;
import dev.tailrace.client.NamedSubscription;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.TailraceClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tailrace subscriptions}. */
@Command(name = "subscriptions", description = "Manages the subscriptions whose positions the service keeps.")
final class SubscriptionsCommand {
    private static final String STARTS = "earliest, now, snapshot, an LSN (after it), at:LSN, a time or a position.";

    private SubscriptionsCommand() {}

    static CommandLine withSubcommands(Terminal terminal) {
        return new CommandLine(new SubscriptionsCommand())
                .addSubcommand(new Create(terminal))
                .addSubcommand(new Listing(terminal))
                .addSubcommand(new Reset(terminal))
                .addSubcommand(new Remove(terminal));
    }

    /** Makes one call, and prints the subscriptions that it gives. */
    private abstract static class Action implements Callable<Integer> {
        final Terminal terminal;

        @Mixin
        private final ServerOptions server = new ServerOptions();

        Action(Terminal terminal) {
            this.terminal = terminal;
        }

        abstract void run(TailraceClient client) throws IOException;

        @Override
        public final Integer call() throws IOException {
            try (TailraceClient client = server.connect(terminal)) {
                run(client);
            }
            return CommandLine.ExitCode.OK;
        }

        final void print(List<NamedSubscription> subscriptions) throws IOException {
            Grid grid = new Grid();
            grid.add("SUBSCRIPTION", "SOURCE", "TABLES", "PARTITION", "ACKNOWLEDGED", "LAG", "WORKER");
            for (NamedSubscription each : subscriptions) {
                String tables =
                        each.tables().stream().map(TableSelection::table).collect(Collectors.joining(","));
                for (NamedSubscription.Partition partition : each.partitions()) {
                    grid.add(
                            each.name(),
                            each.source(),
                            tables.isEmpty() ? "*" : tables,
                            Integer.toString(partition.index()),
                            partition.lsn().map(Lsn::toString).orElse("-"),
                            partition
                                    .lag()
                                    .map(lag -> BigDecimal.valueOf(lag.toMillis(), 3) + "s")
                                    .orElse("-"),
                            partition.worker().orElse("-"));
                }
            }
            grid.print(terminal);
        }
    }

    @Command(name = "create", description = "Creates a subscription, unless the same one exists.")
    private static final class Create extends Action {
        @Spec
        private @Nullable CommandSpec spec;

        @Parameters(paramLabel = "NAME", description = "Up to 100 letters, digits, dots, hyphens and underscores.")
        private String name = "";

        @Option(names = "--from", paramLabel = "START", required = true, description = STARTS)
        private String from = "";

        @Option(names = "--partitions", paramLabel = "N", description = "1 to 256, fixed for life. Default: 1.")
        private int partitions = 1;

        @Mixin
        @SuppressWarnings("UnusedVariable") // It declares the options that TableOptions.selections reads.
        private final TableOptions tables = new TableOptions();

        @Mixin
        private final SourceOption source = new SourceOption();

        Create(Terminal terminal) {
            super(terminal);
        }

        @Override
        void run(TailraceClient client) throws IOException {
            Start start = Start.parse(from, terminal.clock());
            TableSelection[] selections = TableOptions.selections(
                            requireNonNull(spec).commandLine().getParseResult())
                    .toArray(TableSelection[]::new);
            var request = SubscriptionRequest.of(source.resolve(client), start).withTables(selections);
            print(List.of(client.subscriptions().create(name, request, partitions)));
        }
    }

    @Command(name = "list", description = "Lists each partition with its lag and its worker.")
    private static final class Listing extends Action {
        @Option(names = "--source", paramLabel = "NAME", description = "Default: every source.")
        private String source = "";

        Listing(Terminal terminal) {
            super(terminal);
        }

        @Override
        void run(TailraceClient client) throws IOException {
            print(client.subscriptions().list(source));
        }
    }

    @Command(name = "reset", description = "Moves a subscription to a new start, or copies some tables afresh.")
    private static final class Reset extends Action {
        @Parameters(paramLabel = "NAME", description = "The subscription.")
        private String name = "";

        @Option(names = "--from", paramLabel = "START", description = STARTS)
        private @Nullable String from;

        @Option(names = "--snapshot-table", paramLabel = "TABLE", description = "Copy this selected table afresh.")
        private List<String> snapshotTables = new ArrayList<>();

        Reset(Terminal terminal) {
            super(terminal);
        }

        @Override
        void run(TailraceClient client) throws IOException {
            String[] afresh = snapshotTables.stream()
                    .flatMap(list -> TableOptions.items("--snapshot-table", list).stream())
                    .toArray(String[]::new);
            if (from == null && afresh.length == 0) {
                throw new IllegalArgumentException("Give --from, --snapshot-table or both.");
            }
            print(List.of(
                    from == null
                            ? client.subscriptions().snapshot(name, afresh)
                            : client.subscriptions().reset(name, Start.parse(from, terminal.clock()), afresh)));
        }
    }

    @Command(name = "delete", description = "Deletes a subscription and its positions.")
    private static final class Remove extends Action {
        @Parameters(paramLabel = "NAME", description = "The subscription.")
        private String name = "";

        Remove(Terminal terminal) {
            super(terminal);
        }

        @Override
        void run(TailraceClient client) {
            client.subscriptions().delete(name);
        }
    }
}
