package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.engine.Extension.Ddl;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is refused on a tracked table, and what is logged for capture to find. */
final class TrackedDdl {
    private TrackedDdl() {}

    static void before(Context context, Capture capture, Ddl ddl) {
        Table table = ddl.table();
        List<Instance> instances = capture.instances.of(table.id());
        if (ddl.kind() == Ddl.Kind.TRUNCATE) {
            throw new SqlError(
                    4711,
                    "Cannot truncate table '" + table.name()
                            + "' because it is published for replication or enabled for Change Data Capture.");
        }
        if (!context.access().owner() && !context.access().member("db_ddladmin")) {
            throw new SqlError(
                    22914,
                    "Only members of the sysadmin, db_owner or db_ddladmin roles can perform this operation on a table enabled for Change Data Capture.");
        }
        switch (ddl.kind()) {
            case RENAME_COLUMN -> {
                if (targets(ddl, instances, Instance::columnIds)) {
                    throw new SqlError(
                            4928,
                            "Cannot alter column '" + ddl.target()
                                    + "' because it is 'enabled for Replication or Change Data Capture'.");
                }
            }
            case DROP_INDEX -> {
                if (instances.stream().anyMatch(instance -> ddl.target().equalsIgnoreCase(instance.indexName()))) {
                    boolean primary = table.primaryKey()
                            .map(Index::name)
                            .filter(ddl.target()::equalsIgnoreCase)
                            .isPresent();
                    throw keyInUse(primary ? 22979 : 22983, table);
                }
            }
            case DROP_COLUMN, ALTER_COLUMN -> {
                if (targets(ddl, instances, Instance::keyColumnIds)) {
                    throw keyInUse(22979, table);
                }
            }
            case DROP_TABLE -> Disabling.instances(context, capture, instances);
            default -> {}
        }
    }

    static void after(Context context, Capture capture, Ddl ddl) {
        // Renames and CREATE INDEX leave no history.
        if (ddl.text().stripLeading().regionMatches(true, 0, "ALTER", 0, 5)) {
            context.journal(
                    new Entry.Altered(capture.instances.of(ddl.table().id()), ddl.text(), retyped(context, ddl)));
        }
    }

    private static @Nullable TableColumn retyped(Context context, Ddl ddl) {
        if (ddl.kind() != Ddl.Kind.ALTER_COLUMN) {
            return null;
        }
        TableColumn old = ddl.table().column(ddl.target()).orElseThrow();
        return context.database()
                .table(ddl.table().id())
                .flatMap(table -> table.column(ddl.target()))
                .filter(column -> !column.type().equals(old.type()))
                .orElse(null);
    }

    private static boolean targets(Ddl ddl, List<Instance> instances, Function<Instance, List<Integer>> columnIds) {
        return ddl.table()
                .column(ddl.target())
                .filter(column -> instances.stream().map(columnIds).anyMatch(ids -> ids.contains(column.id())))
                .isPresent();
    }

    private static SqlError keyInUse(int number, Table table) {
        return new SqlError(
                number,
                "The unique index on table '" + table
                        + "' is used by Change Data Capture, and cannot be dropped or altered.");
    }
}
