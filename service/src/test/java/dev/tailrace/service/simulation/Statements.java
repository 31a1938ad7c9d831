package dev.tailrace.service.simulation;

import com.google.common.collect.Lists;
import dev.tailrace.testing.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The statements of one transaction, turned into the log records that SQL Server makes of them. */
final class Statements {
    private final Server server;
    private final boolean ordered;
    private final Map<String, NavigableMap<Long, Map<String, Object>>> touched = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();

    /** Without command ids, only the seqval orders the records. */
    Statements(Server server, boolean hasCommandIds) {
        this.server = server;
        ordered = !hasCommandIds;
    }

    NavigableMap<Long, Map<String, Object>> rows(String table) {
        return touched.computeIfAbsent(table, name -> new TreeMap<>(server.table(name).rows));
    }

    /** The other columns are NULL. */
    Statements insert(String table, long id, Map<String, Object> values) {
        Map<String, Object> row = new HashMap<>(values);
        row.put(Write.KEY, id);
        server.table(table).design.columns.forEach(column -> row.putIfAbsent(column, Write.Absent.NULL));
        return log(table, Map.of(), row, steps.size());
    }

    Statements update(String table, long id, Map<String, Object> values) {
        Map<String, Object> before = rows(table).get(id);
        Map<String, Object> after = new HashMap<>(before);
        after.putAll(values);
        return after.equals(before) ? this : log(table, before, after, steps.size());
    }

    Statements delete(String table, long id) {
        return log(table, rows(table).get(id), Map.of(), steps.size());
    }

    /**
     * Adds a number to the keys from one on; adding 0 is a deferred update. All deletes come first, and each insert
     * shares the seqval of its delete.
     */
    Statements shift(String table, long from, long by) {
        List<Map<String, Object>> moved =
                new ArrayList<>(rows(table).tailMap(from).values());
        if (server.table(table).design == Design.HEAP) {
            Lists.reverse(moved).forEach(row -> update(table, id(row), Map.of(Write.KEY, id(row) + by)));
            return this;
        }
        int first = steps.size();
        moved.forEach(row -> delete(table, id(row)));
        for (int i = 0; i < moved.size(); i++) {
            Map<String, Object> row = new HashMap<>(moved.get(i));
            row.put(Write.KEY, id(row) + by);
            log(table, Map.of(), row, ordered && moved.size() > 1 ? steps.size() : first + i);
        }
        return this;
    }

    private Statements log(String table, Map<String, Object> before, Map<String, Object> after, int slot) {
        Step step = new Step(table, before, after, slot);
        steps.add(step);
        apply(step, rows(table));
        return this;
    }

    static void apply(Step step, Map<Long, Map<String, Object>> rows) {
        if (!step.before().isEmpty()) {
            rows.remove(id(step.before()));
        }
        if (!step.after().isEmpty()) {
            rows.put(id(step.after()), step.after());
        }
    }

    private static long id(Map<String, Object> row) {
        return (Long) row.get(Write.KEY);
    }

    List<Step> steps() {
        return steps;
    }
}
