package dev.tailrace.testing;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The tables that a subscriber builds from a snapshot and the changes round it. */
final class Copies {
    private final Map<String, Map<Object, Map<String, Object>>> tables = new HashMap<>();

    void clear(String table) {
        tables.put(table, new HashMap<>());
    }

    void drop(String table) {
        tables.remove(table);
    }

    void read(String table, Map<String, Object> row) {
        if (!tables.containsKey(table)) {
            throw new Violation(Guarantee.EXACT, "a row of " + table + " came before the table was cleared");
        }
        apply(Write.insert(table, row));
    }

    void apply(Write write) {
        Map<Object, Map<String, Object>> rows = tables.get(write.table());
        if (rows != null) {
            write.applyTo(rows);
        }
    }

    void requireEqual(Ledger ledger, Promise promise, String lsn) {
        tables.forEach((table, copy) -> {
            Filter filter = promise.filter(table);
            Map<Object, Map<String, Object>> rows = ledger.rowsAt(table, lsn);
            rows.values().removeIf(filter.rows().negate());
            rows.replaceAll((key, row) -> filter.project(row));
            Set<Object> keys = new HashSet<>(rows.keySet());
            keys.addAll(copy.keySet());
            for (Object key : keys) {
                if (!Objects.equals(rows.get(key), copy.get(key))) {
                    throw new Violation(
                            Guarantee.EXACT,
                            "at %s, %s has %s and its copy %s".formatted(lsn, table, rows.get(key), copy.get(key)));
                }
            }
        });
    }
}
