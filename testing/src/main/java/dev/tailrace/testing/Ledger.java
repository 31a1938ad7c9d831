package dev.tailrace.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Everything that a workload committed, in order, whether or not it was captured. */
public final class Ledger {
    /** A write and its commit LSN. */
    public record Entry(String lsn, Write write) {
        boolean isAfter(String other) {
            return lsn.compareTo(other) > 0;
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    public Ledger commit(String lsn, List<Write> writes) {
        if (!entries.isEmpty() && entries.getLast().lsn().compareTo(lsn) >= 0) {
            throw new IllegalArgumentException("Commits must be recorded in order, and " + lsn + " is not");
        }
        writes.forEach(write -> entries.add(new Entry(lsn, write)));
        return this;
    }

    public List<Entry> entries() {
        return Collections.unmodifiableList(entries);
    }

    /** A table's rows by key, once everything up to the LSN had committed. */
    public Map<Object, Map<String, Object>> rowsAt(String table, String lsn) {
        Map<Object, Map<String, Object>> rows = new HashMap<>();
        for (Entry entry : entries) {
            if (!entry.isAfter(lsn) && entry.write().table().equals(table)) {
                entry.write().applyTo(rows);
            }
        }
        return rows;
    }
}
