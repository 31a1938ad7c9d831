package dev.tailrace.testing;

import dev.tailrace.testing.Ledger.Entry;
import dev.tailrace.testing.Observation.Changed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Walks a subscriber's observations and the changes that it was promised side by side. */
public final class HistoryChecker {
    private final Ledger ledger;
    private final Promise promise;
    private final List<Entry> promised;
    private final Copies copies = new Copies();
    private final Map<String, String> owedFrom = new HashMap<>();
    private final Set<String> released = new HashSet<>();
    private List<Observation> ahead = List.of();
    private int next;
    private String complete = "";
    private String sequence = "";
    private boolean justResumed;

    private HistoryChecker(Ledger ledger, Promise promise) {
        this.ledger = ledger;
        this.promise = promise;
        promised = promise.changes(ledger);
    }

    /**
     * The observations are those of one subscriber over all its calls. They may stop anywhere.
     *
     * @throws Violation at the first that breaks a guarantee
     */
    public static void check(Ledger ledger, Promise promise, List<Observation> observations) {
        HistoryChecker checker = new HistoryChecker(ledger, promise);
        for (int i = 0; i < observations.size(); i++) {
            checker.ahead = observations.subList(i + 1, observations.size());
            checker.observe(observations.get(i));
        }
    }

    private void observe(Observation seen) {
        switch (seen) {
            case Changed change -> match(change);
            case Observation.CompleteThrough(String lsn) -> {
                complete = lsn.compareTo(complete) > 0 ? lsn : complete;
                while (next < promised.size() && !promised.get(next).isAfter(complete)) {
                    pass(Guarantee.TRUTHFUL_PROGRESS, "the stream was called complete through " + complete);
                }
            }
            case Observation.Ended() -> {
                while (next < promised.size()) {
                    pass(Guarantee.COMPLETE, "the stream ended");
                }
            }
            case Observation.Read read -> copies.read(read.table(), read.row());
            case Observation.Cleared(String table) -> copies.clear(table);
            case Observation.Consistent() -> copies.requireEqual(ledger, promise, complete);
            case Observation.OwedFrom(String table, String lsn) -> {
                released.remove(table);
                owedFrom.put(table, lsn);
            }
            case Observation.Released(String table) -> {
                released.add(table);
                copies.drop(table);
            }
            case Observation.Resumed() -> justResumed = true;
        }
    }

    private void match(Changed change) {
        Entry seen = new Entry(change.lsn(), change.write());
        int found = promised.subList(next, promised.size()).indexOf(seen);
        if (found < 0) {
            throw unexpected(seen);
        }
        for (int i = 0; i < found; i++) {
            pass(Guarantee.ORDERED, seen + " arrived");
        }
        next++;
        if (!change.sequence().isEmpty()) {
            if (change.sequence().compareTo(sequence) <= 0) {
                throw new Violation(Guarantee.ORDERED, "the sequence does not grow at " + seen);
            }
            sequence = change.sequence();
        }
        justResumed = false;
        copies.apply(change.write());
    }

    /** Goes past a change that has not arrived. The guarantee is the one that is broken if it arrives later. */
    private void pass(Guarantee ifLate, String event) {
        Entry missing = promised.get(next++);
        String table = missing.write().table();
        if (released.contains(table) || missing.lsn().compareTo(owedFrom.getOrDefault(table, "")) < 0) {
            return;
        }
        boolean late = ahead.stream()
                .anyMatch(later -> later instanceof Changed change
                        && change.lsn().equals(missing.lsn())
                        && change.write().equals(missing.write()));
        throw late
                ? new Violation(ifLate, event + " ahead of " + missing)
                : new Violation(justResumed ? Guarantee.RESUMABLE : Guarantee.COMPLETE, event + " without " + missing);
    }

    private Violation unexpected(Entry seen) {
        if (promised.contains(seen)) {
            return new Violation(justResumed ? Guarantee.RESUMABLE : Guarantee.UNIQUE, seen + " arrived again");
        }
        Optional<Entry> alike = promised.stream()
                .skip(next)
                .filter(entry -> entry.lsn().equals(seen.lsn())
                        && entry.write().key().equals(seen.write().key()))
                .findFirst();
        return new Violation(
                Guarantee.EXACT,
                seen + alike.map(entry -> " should be " + entry).orElse(" was not written, or not asked for"));
    }
}
