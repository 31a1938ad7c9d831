package dev.tailrace.cli;

import dev.tailrace.client.admin.TableSetup;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to capture a table. */
final class SetupOptions {
    @Option(names = "--columns", paramLabel = "A,B", description = "Capture only these columns; '*' for all.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "A,B", description = "Leave these columns out.")
    private List<String> exclude = new ArrayList<>();

    @Option(names = "--instance", paramLabel = "NAME", description = "The capture instance. Default: schema_table.")
    private @Nullable String instance;

    @Option(names = "--role", paramLabel = "NAME", description = "A role that readers must be in; '' for none.")
    private @Nullable String role;

    @Option(names = "--filegroup", paramLabel = "NAME", description = "Where the change table goes.")
    private @Nullable String filegroup;

    @Option(names = "--index", paramLabel = "NAME", description = "A unique index to use in place of the primary key.")
    private @Nullable String index;

    @Option(names = "--net-changes", negatable = true, description = "Add SQL Server's net-changes function and index.")
    private @Nullable Boolean netChanges;

    @Option(names = "--allow-partition-switch", negatable = true, description = "Allow switches, which CDC cannot see.")
    private @Nullable Boolean allowPartitionSwitch;

    TableSetup of(String table) {
        return new TableSetup(
                table,
                items("--columns", columns),
                items("--exclude", exclude),
                instance,
                role,
                filegroup,
                index,
                netChanges,
                allowPartitionSwitch);
    }

    boolean areGiven() {
        return !of("").equals(TableSetup.of(""));
    }

    /** Splits each text at its commas. */
    static List<String> items(String option, List<String> lists) {
        return lists.stream()
                .flatMap(list -> TableOptions.items(option, list).stream())
                .toList();
    }
}
