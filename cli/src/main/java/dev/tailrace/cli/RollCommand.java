package dev.tailrace.cli;

import dev.tailrace.client.admin.SetupChange;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tailrace roll}. */
@Command(name = "roll", description = "Gives a table a new capture instance after a schema change.")
final class RollCommand extends ChangeCommand {
    @Parameters(paramLabel = "TABLE", description = "A name or pattern.")
    private String table = "";

    @Mixin
    private final SetupOptions options = new SetupOptions();

    RollCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() {
        return new SetupChange.Roll(options.of(table));
    }
}
