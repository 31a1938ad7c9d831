package dev.tailrace.cli;

import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tailrace enable}. */
@Command(name = "enable", description = "Enables CDC for the database, and for the tables if any are named.")
final class EnableCommand extends ChangeCommand {
    @Parameters(paramLabel = "TABLE", description = "A name or pattern.")
    private List<String> tables = new ArrayList<>();

    @Mixin
    private final SetupOptions options = new SetupOptions();

    EnableCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() {
        if (tables.isEmpty() && options.areGiven()) {
            throw new IllegalArgumentException("Name the table that those options are for.");
        }
        return SetupChange.enable(
                SetupOptions.items("TABLE", tables).stream().map(options::of).toArray(TableSetup[]::new));
    }
}
