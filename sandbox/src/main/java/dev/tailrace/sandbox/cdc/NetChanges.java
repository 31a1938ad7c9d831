package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.types.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reduces the rows of the all-changes function to one for each key. */
final class NetChanges {
    private static final String WITH_MASK = "all with mask";
    private static final String WITH_MERGE = "all with merge";
    static final List<String> OPTIONS = List.of("all", WITH_MASK, WITH_MERGE);

    private static final int OPERATION = 2;
    private static final int MASK = 3;
    private static final long MERGE = 5;

    private NetChanges() {}

    static List<Object[]> of(Instance instance, List<Column> columns, List<Object[]> changes, String option) {
        List<Integer> key = instance.keyColumnIds().stream()
                .map(id -> MASK + 1 + instance.columnIds().indexOf(id))
                .toList();
        Map<Object[], List<Object[]>> byKey = new TreeMap<>(
                Ordering.ofRows(key.stream().map(at -> columns.get(at).type()).toList()));
        for (Object[] change : changes) {
            byKey.computeIfAbsent(key.stream().map(at -> change[at]).toArray(), values -> new ArrayList<>())
                    .add(change);
        }
        var net = new ArrayList<Object[]>();
        for (List<Object[]> history : byKey.values()) {
            Object[] last = history.getLast();
            boolean isNew = history.get(0)[OPERATION].equals(ChangeRows.INSERT);
            boolean isGone = last[OPERATION].equals(ChangeRows.DELETE);
            if (!(isNew && isGone)) {
                long operation = isGone
                        ? ChangeRows.DELETE
                        : option.equals(WITH_MERGE) ? MERGE : isNew ? ChangeRows.INSERT : ChangeRows.AFTER_UPDATE;
                byte[] mask = option.equals(WITH_MASK) && operation == ChangeRows.AFTER_UPDATE ? union(history) : null;
                Object[] row = Arrays.copyOfRange(last, 1, last.length);
                System.arraycopy(Sql.row(last[0], operation, mask), 0, row, 0, MASK);
                net.add(row);
            }
        }
        return net;
    }

    private static byte[] union(List<Object[]> history) {
        byte[] union = new byte[((byte[]) history.get(0)[MASK]).length];
        for (Object[] change : history) {
            for (int i = 0; i < union.length; i++) {
                union[i] |= ((byte[]) change[MASK])[i];
            }
        }
        return union;
    }
}
