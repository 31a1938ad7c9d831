package dev.tailrace.cli;

import dev.tailrace.client.Lsn;
import dev.tailrace.client.SourceStatus;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.admin.CaptureState;
import dev.tailrace.client.admin.KnownSubscriber;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tailrace status}. */
@Command(name = "status", description = "Shows a source's health, jobs, capture instances and subscribers.")
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final SourceOption source = new SourceOption();

    @Mixin
    private final ServerOptions server = new ServerOptions();

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (TailraceClient client = server.connect(terminal)) {
            String name = source.resolve(client).strip();
            CaptureState state = client.admin(name).describe();
            Grid facts = new Grid();
            facts.add("Database", state.database() + " on " + state.server());
            facts.add("CDC", state.enabled() ? "on" : "off");
            client.listSources().stream()
                    .filter(each -> state.enabled() && each.name().equalsIgnoreCase(name))
                    .forEach(each -> health(each.status(), facts));
            JobsCommand.describe(state, facts);
            state.subscribers().forEach(each -> facts.add("Subscriber", describe(each)));
            facts.print(terminal);
            if (!state.instances().isEmpty()) {
                terminal.print("");
                instances(state).print(terminal);
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private static void health(SourceStatus status, Grid facts) {
        facts.add("Capture", status.capture().name().toLowerCase(Locale.ROOT));
        facts.add("Head", Grid.cell(status.head()));
        if (!status.problem().isEmpty()) {
            facts.add("Problem", status.problem());
        }
    }

    private static Grid instances(CaptureState state) {
        Grid grid = new Grid();
        grid.add("TABLE", "INSTANCE", "FROM", "COLUMNS", "ROLE", "STATE");
        for (CaptureState.Instance each : state.instances()) {
            String waiting = each.neededBy().stream()
                    .map(KnownSubscriber::name)
                    .distinct()
                    .collect(Collectors.joining(", "));
            grid.add(
                    each.table().isEmpty() ? "(hidden)" : each.table(),
                    each.name(),
                    each.start().map(Lsn::text).orElse("-"),
                    "" + each.columns().size(),
                    each.role().isEmpty() ? "-" : each.role(),
                    !each.superseded() ? "current" : waiting.isEmpty() ? "old" : "old, needed by " + waiting);
        }
        return grid;
    }

    static String describe(KnownSubscriber subscriber) {
        return subscriber.name()
                + subscriber.reached().map(lsn -> ", at " + lsn.text()).orElse("");
    }
}
