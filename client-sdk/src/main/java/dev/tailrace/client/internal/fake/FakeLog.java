package dev.tailrace.client.internal.fake;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Operation;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.TableSchema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What a test has committed. Its monitor also guards the calls that read it. */
public final class FakeLog {
    /** A transaction, or the snapshot of one table. Its LSN is its number in the log, from 1. */
    record Entry(
            List<Change> changes, Instant time, @Nullable TableSchema snapshotOf) {}

    final List<TableSchema> tables = new ArrayList<>();
    final List<Entry> entries = new ArrayList<>();
    final List<FakeCall> calls = new CopyOnWriteArrayList<>();
    private @Nullable List<Change> open;

    static String qualify(String table) {
        return table.contains(".") ? table : "dbo." + table;
    }

    public synchronized RecordEncoder define(String name, Class<? extends Record> type, List<String> key) {
        RecordEncoder encoder = new RecordEncoder(tables.size(), qualify(name), type, key);
        tables.add(encoder.schema());
        return encoder;
    }

    public synchronized void change(
            RecordEncoder table, Operation operation, @Nullable Record before, @Nullable Record after) {
        transaction(() -> requireNonNull(open).add(table.change(operation, before, after)));
    }

    public synchronized void snapshot(RecordEncoder table, List<? extends Record> rows) {
        commit(rows.stream().map(row -> table.change(Operation.READ, null, row)).toList(), table.schema());
    }

    public synchronized void transaction(Runnable code) {
        if (open != null) {
            code.run();
            return;
        }
        List<Change> changes = new ArrayList<>();
        open = changes;
        try {
            code.run();
        } finally {
            open = null;
        }
        commit(changes, null);
    }

    private void commit(List<Change> changes, @Nullable TableSchema snapshotOf) {
        entries.add(new Entry(changes, Instant.now().truncatedTo(ChronoUnit.MILLIS), snapshotOf));
        calls.forEach(FakeCall::catchUp);
    }
}
