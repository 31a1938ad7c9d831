package dev.tailrace.cli;

import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.admin.Admin;
import dev.tailrace.client.admin.Plan;
import dev.tailrace.client.admin.SetupChange;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that changes capture. It prints the plan, or runs it once any loss is agreed to. */
abstract class ChangeCommand implements Callable<Integer> {
    final Terminal terminal;

    @Option(names = "--plan", description = "Print the T-SQL instead of running it. Needs no admin login.")
    private boolean planOnly;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before deleting captured changes.")
    private boolean yes;

    @Option(names = "--force", description = "Retire an instance even though it is still needed.")
    private boolean force;

    @Mixin
    final SourceOption source = new SourceOption();

    @Mixin
    final ServerOptions server = new ServerOptions();

    ChangeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract SetupChange change() throws IOException;

    @Override
    public Integer call() throws IOException {
        SetupChange change = change();
        try (TailraceClient client = server.connect(terminal)) {
            Admin admin = client.admin(source.resolve(client));
            Plan plan = admin.plan(change);
            if (planOnly) {
                terminal.printLines(plan.script() + (plan.steps().isEmpty() ? "-- Nothing to do." : ""));
                return CommandLine.ExitCode.OK;
            }
            // Asked without a confirmation, the service gives its reason for refusing.
            boolean refused = !force && plan.steps().stream().anyMatch(Plan.Step::premature);
            if (plan.destroys() && !refused && !isAgreed(plan)) {
                return CommandLine.ExitCode.SOFTWARE;
            }
            report(refused ? admin.apply(change) : admin.apply(change, plan, force), plan.destroys());
            return CommandLine.ExitCode.OK;
        }
    }

    private boolean isAgreed(Plan plan) throws IOException {
        for (Plan.Step step : plan.steps()) {
            terminal.note(step.description());
            if (!step.loss().isEmpty()) {
                terminal.note("  " + step.loss());
                step.hurts().forEach(each -> terminal.note("  It hurts " + StatusCommand.describe(each) + "."));
            }
        }
        plan.notes().forEach(terminal::note);
        if (yes || (terminal.interactive() && terminal.agrees("Go ahead?"))) {
            return true;
        }
        terminal.note("CONFIRMATION_REQUIRED: Nothing was changed."
                + (terminal.interactive() ? "" : " Give --yes to go ahead."));
        return false;
    }

    private void report(Plan done, boolean notesShown) throws IOException {
        for (Plan.Step step : done.steps()) {
            terminal.print("Done: " + step.description());
        }
        if (done.steps().isEmpty()) {
            terminal.print("Nothing to do.");
        }
        if (!notesShown) {
            done.notes().forEach(terminal::note);
        }
    }
}
