package dev.tailrace.cli;

import dev.tailrace.client.admin.SetupChange;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tailrace retire}. */
@Command(name = "retire", description = "Drops a table's older capture instance, once subscribers have passed it.")
final class RetireCommand extends ChangeCommand {
    @Parameters(paramLabel = "TABLE", arity = "1..*", description = "A name or pattern.")
    private List<String> tables = new ArrayList<>();

    RetireCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() {
        return new SetupChange.Retire(SetupOptions.items("TABLE", tables));
    }
}
