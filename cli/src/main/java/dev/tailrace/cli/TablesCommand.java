package dev.tailrace.cli;

import dev.tailrace.client.Column;
import dev.tailrace.client.TableInfo;
import dev.tailrace.client.TableSchema;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tailrace tables}. */
@Command(name = "tables", description = "Lists captured tables, with their columns, retained ranges and problems.")
final class TablesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final TableListing listing = new TableListing();

    TablesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        List<TableInfo> tables = listing.fetch(terminal);
        if (tables.isEmpty()) {
            terminal.note("No captured table was found. Enable one with sys.sp_cdc_enable_table.");
        }
        for (TableInfo table : tables) {
            describe(table);
            columns(table.schema()).print(terminal);
        }
        return CommandLine.ExitCode.OK;
    }

    private void describe(TableInfo table) throws IOException {
        TableSchema schema = table.schema();
        terminal.print(schema.qualifiedName() + " (capture instance " + schema.captureInstance() + ")");
        terminal.print("  retained: "
                + (table.earliest().isEmpty()
                        ? "nothing yet"
                        : Grid.cell(table.earliest()) + " to " + Grid.cell(table.latest())));
        if (!table.problem().isEmpty()) {
            terminal.print("  problem: " + table.problem());
        }
        if (!schema.uncapturedColumns().isEmpty()) {
            terminal.print("  not captured: " + String.join(", ", schema.uncapturedColumns()));
        }
        if (schema.allowsPartitionSwitch()) {
            terminal.print("  warning: rows that a partition switch moves produce no changes");
        }
    }

    private static Grid columns(TableSchema schema) {
        Grid grid = new Grid();
        for (int i = 0; i < schema.columns().size(); i++) {
            Column column = schema.columns().get(i);
            String remarks = Stream.of(
                            schema.key().contains(i) ? "key" : "",
                            column.nullable() ? "" : "not null",
                            column.computed() ? "computed" : "",
                            column.dropped() ? "dropped" : "",
                            column.problem())
                    .filter(remark -> !remark.isEmpty())
                    .collect(Collectors.joining(", "));
            grid.add("    " + column.name(), column.declaredType(), remarks);
        }
        return grid;
    }
}
