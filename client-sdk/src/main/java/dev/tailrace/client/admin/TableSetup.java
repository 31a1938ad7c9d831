package dev.tailrace.client.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to capture a table. A role, filegroup, index or net changes that is null stays as in the table's newest instance.
 *
 * @param columns all, if empty
 * @param role the gating role, or empty for none
 * @param index a unique index to serve as the key, in place of the primary key
 * @param netChanges SQL Server's own net-changes function, which Tailrace does not need
 * @param allowPartitionSwitch forbidden by default, as the rows that a switch moves produce no changes
 */
public record TableSetup(
        String table,
        List<String> columns,
        List<String> exclude,
        @Nullable String instance,
        @Nullable String role,
        @Nullable String filegroup,
        @Nullable String index,
        @Nullable Boolean netChanges,
        @Nullable Boolean allowPartitionSwitch) {

    public static TableSetup of(String table) {
        return new TableSetup(table, List.of(), List.of(), null, null, null, null, null, null);
    }

    public TableSetup withColumns(String... names) {
        return new TableSetup(
                table, List.of(names), exclude, instance, role, filegroup, index, netChanges, allowPartitionSwitch);
    }

    public TableSetup excluding(String... names) {
        return new TableSetup(
                table, columns, List.of(names), instance, role, filegroup, index, netChanges, allowPartitionSwitch);
    }

    public TableSetup withInstance(String name) {
        return new TableSetup(table, columns, exclude, name, role, filegroup, index, netChanges, allowPartitionSwitch);
    }

    public TableSetup withRole(String name) {
        return new TableSetup(
                table, columns, exclude, instance, name, filegroup, index, netChanges, allowPartitionSwitch);
    }
}
