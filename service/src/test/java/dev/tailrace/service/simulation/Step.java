package dev.tailrace.service.simulation;

import dev.tailrace.testing.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A log record for one row. An empty image is none.
 *
 * @param slot its place in the log, from which its seqval comes
 */
record Step(String table, Map<String, Object> before, Map<String, Object> after, int slot) {
    /** What a subscriber should see of it. */
    List<Write> writes() {
        List<Write> writes = new ArrayList<>();
        if (!before.isEmpty() && before.get(Write.KEY).equals(after.get(Write.KEY))) {
            writes.add(Write.update(table, before, after));
        } else {
            if (!before.isEmpty()) {
                writes.add(Write.delete(table, before));
            }
            if (!after.isEmpty()) {
                writes.add(Write.insert(table, after));
            }
        }
        return writes.stream().map(write -> write.withoutOld("memo")).toList();
    }
}
