package dev.tailrace.testing;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What the filters of a request should do to a write. An empty set filters nothing. */
public record Filter(
        Predicate<Map<String, Object>> rows,
        Set<Write.Kind> kinds,
        Set<String> columns,
        Set<String> whenChanged,
        boolean onlyChangedColumns,
        boolean omitBefore) {
    public static final Filter NONE = new Filter(row -> true, Set.of(), Set.of(), Set.of(), false, false);

    /** Applies the predicate. */
    Optional<Write> select(Write write) {
        boolean was = !write.before().isEmpty() && rows.test(write.before());
        boolean is = !write.after().isEmpty() && rows.test(write.after());
        if ((was && is) || write.kind() == Write.Kind.ALTER) {
            return Optional.of(write);
        }
        if (was) {
            return Optional.of(Write.delete(write.table(), write.before()));
        }
        return is ? Optional.of(Write.insert(write.table(), write.after())) : Optional.empty();
    }

    /** Applies all but the predicate. */
    Optional<Write> shape(Write write) {
        boolean update = write.kind() == Write.Kind.UPDATE;
        if ((write.kind() != Write.Kind.ALTER && excludes(kinds, Set.of(write.kind())))
                || (update && (excludes(columns, write.changed()) || excludes(whenChanged, write.changed())))) {
            return Optional.empty();
        }
        Map<String, Object> before = project(write.before());
        Map<String, Object> after = project(write.after());
        Set<String> changed = new HashSet<>(write.changed());
        changed.retainAll(after.keySet());
        if (update && onlyChangedColumns) {
            after.keySet().removeIf(column -> !changed.contains(column) && !column.equals(Write.KEY));
            before.keySet().retainAll(after.keySet());
        }
        if (omitBefore) {
            before.keySet().removeIf(column -> update || !column.equals(Write.KEY));
        }
        return Optional.of(new Write(write.table(), write.kind(), before, after, changed));
    }

    Map<String, Object> project(Map<String, Object> row) {
        Map<String, Object> kept = new HashMap<>(row);
        if (!columns.isEmpty()) {
            kept.keySet().retainAll(columns);
        }
        return kept;
    }

    private static <T> boolean excludes(Set<T> wanted, Set<T> present) {
        return !wanted.isEmpty() && Collections.disjoint(wanted, present);
    }
}
