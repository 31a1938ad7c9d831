package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.TableColumn;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes logged transactions to the change tables and the mapping, inside the caller's transaction. */
final class Scan {
    private static final byte[] NO_TRANSACTION = {0};

    private final Context context;
    private final Instances instances;
    private final Map<Instance, List<Object[]>> unwritten = new HashMap<>();
    private final List<Object[]> mapping = new ArrayList<>();
    private long command;
    private long commands;
    private long schemaChanges;

    Scan(Context context, Instances instances) {
        this.context = context;
        this.instances = instances;
    }

    ScanHistory.Totals write(List<Log.Transaction> transactions) {
        transactions.forEach(this::write);
        writeChanges();
        context.insert(Metadata.table(context, "lsn_time_mapping"), mapping);
        return new ScanHistory.Totals(transactions.size(), commands, schemaChanges);
    }

    private void write(Log.Transaction transaction) {
        byte[] lsn = Lsn.bytes(transaction.lsn());
        Object[] mapped = null;
        long beginLsn = 0;
        command = 0;
        Entry previous = null;
        for (Entry entry : transaction.entries()) {
            if (entry instanceof Entry.Changes changes) {
                beginLsn = beginLsn == 0 ? changes.firstLsn() - 1 : beginLsn;
                capture(changes, lsn);
            } else if (entry instanceof Entry.Altered altered && !altered.equals(previous)) {
                // A statement that makes several changes is journalled for each, and recorded once.
                live(altered.instances()).forEach(instance -> alter(instance, altered, lsn, transaction.ended()));
            } else if (entry instanceof Entry.Enabled enabled && !instances.gone(enabled.instance())) {
                mapped = withoutChanges(lsn, enabled.created());
            } else if (entry instanceof Entry.Idle && !instances.isEmpty()) {
                mapped = withoutChanges(lsn, transaction.ended());
            }
            previous = entry;
        }
        if (command > 0) {
            byte[] id = Arrays.copyOfRange(lsn, 2, 8);
            mapped = Sql.row(lsn, transaction.began(), transaction.ended(), id, Lsn.bytes(beginLsn));
        }
        if (mapped != null) {
            mapping.add(mapped);
        }
        commands += command;
    }

    private static Object[] withoutChanges(byte[] lsn, LocalDateTime time) {
        return Sql.row(lsn, time, time, NO_TRANSACTION, new byte[Lsn.BYTES]);
    }

    private void capture(Entry.Changes changes, byte[] commitLsn) {
        List<Instance> live = live(changes.instances());
        List<ChangeRows> makers = live.stream()
                .map(instance -> new ChangeRows(instance, changes.write().table()))
                .toList();
        List<List<Object[]>> buffers = live.stream().map(this::buffer).toList();
        LogRecords.replay(changes, (change, sequence) -> {
            for (int i = 0; i < makers.size(); i++) {
                if (buffers.get(i).addAll(makers.get(i).of(change, commitLsn, Lsn.bytes(sequence), command + 1))) {
                    command++;
                }
            }
        });
    }

    private void alter(Instance instance, Entry.Altered altered, byte[] lsn, LocalDateTime time) {
        TableColumn column = altered.retyped();
        boolean convert = column != null && instance.columnIds().contains(column.id());
        if (column != null && convert) {
            writeChanges();
            Metadata.retype(context, instance, column);
            ChangeFunctions.define(context, instance);
        }
        Object[] history = Sql.row(
                (long) instance.sourceId(),
                (long) instance.id(),
                convert,
                altered.command(),
                lsn,
                time.truncatedTo(ChronoUnit.MINUTES));
        context.insert(Metadata.table(context, "ddl_history"), List.<Object[]>of(history));
        schemaChanges++;
    }

    private List<Instance> live(List<Instance> candidates) {
        return candidates.stream().filter(instance -> !instances.gone(instance)).toList();
    }

    private List<Object[]> buffer(Instance instance) {
        return unwritten.computeIfAbsent(instance, key -> new ArrayList<>());
    }

    private void writeChanges() {
        unwritten.forEach((instance, rows) -> context.insert(instance.changes(context), rows));
        unwritten.clear();
    }
}
