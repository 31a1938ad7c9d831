package dev.tailrace.service.simulation;

import com.google.protobuf.ByteString;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A capture instance and its change table. */
final class CapturedRows {
    /** Values of columns that are not in the map are NULL. */
    record Stored(ByteString mask, Map<String, Object> values) {}

    final int id;
    final String name;
    final List<String> columns;
    final Lsn enabledAt;
    final NavigableMap<Coordinate, Stored> rows = new TreeMap<>();
    final List<Lsn> ddl = new ArrayList<>();
    Lsn mark;

    CapturedRows(int id, String name, List<String> columns, Lsn enabledAt) {
        this.id = id;
        this.name = name;
        this.columns = List.copyOf(columns);
        this.enabledAt = enabledAt;
        mark = enabledAt;
    }

    void capture(Step step, Lsn lsn, int command, Lsn seqval) {
        boolean update = !step.before().isEmpty() && !step.after().isEmpty();
        Predicate<String> set = column -> !update
                || !Objects.equals(step.before().get(column), step.after().get(column));
        byte[] mask = new byte[(columns.size() + 7) / 8];
        for (int i = 0; i < columns.size(); i++) {
            if (set.test(columns.get(i))) {
                mask[mask.length - 1 - i / 8] |= (byte) (1 << (i % 8));
            }
        }
        if (!step.before().isEmpty()) {
            Map<String, Object> old = new HashMap<>(step.before());
            old.remove("memo");
            if (!set.test("doc")) {
                old.remove("doc");
            }
            rows.put(new Coordinate(lsn, command, seqval, update ? 3 : 1), new Stored(ByteString.copyFrom(mask), old));
        }
        if (!step.after().isEmpty()) {
            rows.put(
                    new Coordinate(lsn, command, seqval, update ? 4 : 2),
                    new Stored(ByteString.copyFrom(mask), step.after()));
        }
    }
}
