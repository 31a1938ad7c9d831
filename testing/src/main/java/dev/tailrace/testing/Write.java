package dev.tailrace.testing;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What happened to one row, or a statement that altered a table. An image maps column names to values, has no entry for
 * a column that is left out, and is empty when there is none.
 */
public record Write(
        String table, Kind kind, Map<String, Object> before, Map<String, Object> after, Set<String> changed) {
    /** The key column of every table. */
    public static final String KEY = "id";

    public enum Kind {
        INSERT,
        UPDATE,
        DELETE,
        ALTER
    }

    /** Stands in an image where there is no value. */
    public enum Absent {
        NULL,
        UNAVAILABLE
    }

    public static Write insert(String table, Map<String, Object> row) {
        return new Write(table, Kind.INSERT, Map.of(), row, Set.of());
    }

    public static Write update(String table, Map<String, Object> before, Map<String, Object> after) {
        Set<String> changed = after.keySet().stream()
                .filter(column -> !Objects.equals(before.get(column), after.get(column)))
                .collect(Collectors.toSet());
        return new Write(table, Kind.UPDATE, before, after, changed);
    }

    public static Write delete(String table, Map<String, Object> row) {
        return new Write(table, Kind.DELETE, row, Map.of(), Set.of());
    }

    public static Write alter(String table) {
        return new Write(table, Kind.ALTER, Map.of(), Map.of(), Set.of());
    }

    public Object key() {
        return (after.isEmpty() ? before : after).getOrDefault(KEY, Absent.NULL);
    }

    /** For a column whose old value is never recorded. */
    public Write withoutOld(String column) {
        Map<String, Object> recorded = new HashMap<>(before);
        recorded.replace(column, Absent.UNAVAILABLE);
        return new Write(table, kind, recorded, after, changed);
    }

    /** Inserts and updates are upserts, and a delete may miss. */
    void applyTo(Map<Object, Map<String, Object>> rows) {
        if (kind == Kind.DELETE) {
            rows.remove(key());
        } else if (kind != Kind.ALTER) {
            rows.computeIfAbsent(key(), added -> new HashMap<>()).putAll(after);
        }
    }
}
