package dev.tailrace.cli;

import dev.tailrace.client.admin.SetupChange;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tailrace disable}. */
@Command(name = "disable", description = "Disables CDC for tables or the whole database, and deletes their changes.")
final class DisableCommand extends ChangeCommand {
    @Parameters(paramLabel = "TABLE", description = "A name or pattern.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--database", description = "The whole database.")
    private boolean database;

    DisableCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    SetupChange change() {
        if (database != tables.isEmpty()) {
            throw new IllegalArgumentException("Name the tables to disable, or else give --database.");
        }
        return database
                ? new SetupChange.DisableDatabase()
                : new SetupChange.DisableTables(SetupOptions.items("TABLE", tables));
    }
}
