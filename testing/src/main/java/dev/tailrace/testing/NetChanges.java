package dev.tailrace.testing;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The net effect of a range on each key, in the order of each key's last change. */
final class NetChanges {
    private NetChanges() {}

    static List<Ledger.Entry> of(List<Ledger.Entry> entries) {
        Map<List<Object>, List<Ledger.Entry>> byKey = new LinkedHashMap<>();
        for (Ledger.Entry entry : entries) {
            if (entry.write().kind() != Write.Kind.ALTER) {
                List<Object> key = List.of(entry.write().table(), entry.write().key());
                List<Ledger.Entry> steps = Objects.requireNonNullElseGet(byKey.remove(key), ArrayList::new);
                steps.add(entry);
                byKey.put(key, steps);
            }
        }
        return byKey.values().stream().flatMap(steps -> effect(steps).stream()).toList();
    }

    private static Optional<Ledger.Entry> effect(List<Ledger.Entry> steps) {
        Map<String, Object> before = steps.get(0).write().before();
        Ledger.Entry last = steps.getLast();
        Map<String, Object> after = last.write().after();
        if (after.isEmpty()) {
            return before.isEmpty() ? Optional.empty() : Optional.of(last);
        }
        Set<String> changed = new HashSet<>();
        for (Ledger.Entry step : steps) {
            changed.addAll(
                    step.write().kind() == Write.Kind.UPDATE ? step.write().changed() : after.keySet());
        }
        String table = last.write().table();
        return Optional.of(new Ledger.Entry(
                last.lsn(),
                before.isEmpty()
                        ? Write.insert(table, after)
                        : new Write(table, Write.Kind.UPDATE, before, after, changed)));
    }
}
