package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.types.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One term of an ORDER BY. */
record SortKey(Value value, boolean descending) {
    /** Holds back all rows of a stage, and then gives them in order. */
    static Stage sort(Stage input, List<SortKey> keys) {
        List<Value> values = keys.stream().map(SortKey::value).toList();
        Comparator<Object[]> order = order(keys);
        return (frame, next) -> {
            List<Map.Entry<Object[], Object[][]>> rows = new ArrayList<>();
            input.forEach(frame, () -> rows.add(Map.entry(Value.row(values, frame), frame.rows.clone())));
            rows.sort(Map.Entry.comparingByKey(order));
            for (var row : rows) {
                System.arraycopy(row.getValue(), 0, frame.rows, 0, frame.rows.length);
                if (!next.getAsBoolean()) {
                    return false;
                }
            }
            return true;
        };
    }

    static Comparator<Object[]> order(List<SortKey> keys) {
        return Ordering.byPosition(keys.stream().map(SortKey::order).toList());
    }

    private Comparator<Object> order() {
        Comparator<Object> ascending = Comparator.nullsFirst(Ordering.of(value.type()));
        return descending ? ascending.reversed() : ascending;
    }
}
