package dev.tailrace.service.simulation;

import dev.tailrace.testing.Write;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;

/** Random transactions. */
final class Workload {
    private final Dice dice;
    private final Cluster cluster;
    private long serial;

    Workload(Dice dice, Cluster cluster) {
        this.dice = dice;
        this.cluster = cluster;
    }

    void commit() {
        cluster.commit(sql -> {
            for (int i = dice.among(1, 1, 1, 2, 3, 8); i > 0; i--) {
                run(sql, dice.pick(cluster.primary().tables.keySet()));
            }
        });
    }

    private void run(Statements sql, String table) {
        NavigableMap<Long, Map<String, Object>> rows = sql.rows(table);
        long id = dice.oneIn(2) || rows.isEmpty() ? dice.below(12) : dice.pick(rows.keySet());
        if (!rows.containsKey(id)) {
            sql.insert(table, id, values(table, 1));
        } else if (dice.oneIn(4)) {
            sql.delete(table, id);
        } else if (dice.oneIn(5)) {
            sql.shift(table, dice.oneIn(2) ? id : rows.lastKey(), dice.among(0, 1, 1, 7));
        } else {
            sql.update(table, id, values(table, 3));
        }
    }

    private Map<String, Object> values(String table, int oneColumnIn) {
        Map<String, Object> values = new HashMap<>();
        for (String column : cluster.primary().table(table).design.columns) {
            if (!column.equals(Write.KEY) && dice.oneIn(oneColumnIn)) {
                values.put(column, value(column));
            }
        }
        return values;
    }

    /** Texts are often of one length, so that a changed one cannot be told by its size. */
    private Object value(String column) {
        if (column.equals("v")) {
            return (long) dice.below(10);
        }
        if (dice.oneIn(4)) {
            return Write.Absent.NULL;
        }
        serial++;
        return Design.type(column).isLarge()
                ? ("⛵🌊" + (1_000 + serial)).repeat(dice.among(0, 1, 1, 1, 8, 40))
                : serial;
    }
}
