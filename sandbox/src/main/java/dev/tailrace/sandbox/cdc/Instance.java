package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Access;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance: what of {@code cdc.change_tables} never changes.
 *
 * @param id the change table's object id
 * @param columnIds of the source's captured columns, by ordinal
 * @param keyColumnIds of the source's key as it was at enabling; empty if it had none
 */
record Instance(
        int id,
        String name,
        int sourceId,
        List<Integer> columnIds,
        @Nullable String role,
        @Nullable String indexName,
        List<Integer> keyColumnIds,
        boolean netChanges) {
    /** The change table's own columns that come before the captured ones. */
    static final int LEADING_COLUMNS = 5;

    static String changeTable(String instanceName) {
        return "cdc." + Sql.quote(instanceName + "_CT");
    }

    String changeTable() {
        return changeTable(name);
    }

    /** Owners may read; anyone else needs SELECT on the source, and the gating role if there is one. */
    boolean readable(Context context) {
        Access access = context.access();
        return access.owner()
                || ((role == null || access.member(role))
                        && context.database()
                                .table(sourceId)
                                .filter(source -> access.has("SELECT", source))
                                .isPresent());
    }

    Table source(Context context) {
        return table(context, sourceId);
    }

    Table changes(Context context) {
        return table(context, id);
    }

    private Table table(Context context, int tableId) {
        return context.database()
                .table(tableId)
                .orElseThrow(() -> new SqlError(208, "A table of capture instance '" + name + "' has been dropped."));
    }
}
