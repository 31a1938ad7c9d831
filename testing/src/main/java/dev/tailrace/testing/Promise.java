package dev.tailrace.testing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a subscriber asked for.
 *
 * @param range the commit LSNs between its start and its end
 * @param tables the selected ones
 * @param net whether it asked for one change for each key
 */
public record Promise(Predicate<String> range, Map<String, Filter> tables, boolean net) {
    /** The changes that the subscriber may see, in order. */
    List<Ledger.Entry> changes(Ledger ledger) {
        List<Ledger.Entry> selected = ledger.entries().stream()
                .filter(entry -> range.test(entry.lsn())
                        && tables.containsKey(entry.write().table()))
                .flatMap(entry -> at(entry, filter(entry.write().table()).select(entry.write())).stream())
                .toList();
        return (net ? NetChanges.of(selected) : selected)
                .stream()
                        .flatMap(
                                entry -> at(entry, filter(entry.write().table()).shape(entry.write())).stream())
                        .toList();
    }

    Filter filter(String table) {
        return tables.getOrDefault(table, Filter.NONE);
    }

    private static Optional<Ledger.Entry> at(Ledger.Entry entry, Optional<Write> write) {
        return write.map(kept -> new Ledger.Entry(entry.lsn(), kept));
    }
}
