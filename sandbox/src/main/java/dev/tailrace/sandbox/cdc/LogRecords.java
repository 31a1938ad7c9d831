package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.Results.Statement;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.engine.Extension.Write;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;

/** How SQL Server logs a statement: row by row, or deferred, as all its deletes followed by all its inserts. */
final class LogRecords {
    private LogRecords() {}

    static Entry.Changes journal(Log log, List<Instance> instances, Write write) {
        long first = log.reserve(write.rows().size() * (movesManyKeys(write) ? 2 : 1));
        return new Entry.Changes(instances, write, deferred(write, instances), first);
    }

    /** Gives each change with its sequence value, in command order. Sequence values go backwards when deferred. */
    static void replay(Entry.Changes changes, ObjLongConsumer<RowChange> reader) {
        List<RowChange> rows = changes.write().rows();
        boolean twoRecords = movesManyKeys(changes.write());
        long lsn = changes.firstLsn();
        for (RowChange row : rows) {
            if (!changes.deferred()) {
                reader.accept(row, lsn);
            } else if (row.before() != null) {
                reader.accept(new RowChange(row.before(), null), lsn);
            }
            lsn = twoRecords ? Lsn.next(Lsn.next(lsn)) : Lsn.next(lsn);
        }
        if (changes.deferred()) {
            lsn = changes.firstLsn();
            for (RowChange row : rows) {
                lsn = twoRecords ? Lsn.next(lsn) : lsn;
                if (row.after() != null) {
                    reader.accept(new RowChange(null, row.after()), lsn);
                }
                lsn = Lsn.next(lsn);
            }
        }
    }

    /** The halves of such an update have different sequence values; those of any other share one. */
    private static boolean movesManyKeys(Write write) {
        return write.rows().size() > 1
                && write.table().primaryKey().filter(key -> assigns(write, key)).isPresent();
    }

    private static boolean deferred(Write write, List<Instance> instances) {
        if (write.statement() != Statement.UPDATE && write.statement() != Statement.MERGE) {
            return false;
        }
        Table table = write.table();
        if (write.statement() == Statement.MERGE || write.rows().size() > 1) {
            return table.indexes().stream()
                    .anyMatch(index -> (index.unique() || index.clustered()) && assigns(write, index));
        }
        RowChange row = write.rows().get(0);
        return table.indexes().stream()
                        .anyMatch(index ->
                                (index.primary() || index.clustered()) && changes(table, row, index.columnIds()))
                || instances.stream().anyMatch(instance -> changes(table, row, instance.keyColumnIds()));
    }

    private static boolean assigns(Write write, Index index) {
        return !Collections.disjoint(write.assigned(), index.columnIds());
    }

    private static boolean changes(Table table, RowChange row, List<Integer> columnIds) {
        return columnIds.stream()
                .map(table::position)
                .anyMatch(at -> !ChangeRows.same(
                        Objects.requireNonNull(row.before())[at], Objects.requireNonNull(row.after())[at]));
    }
}
