package dev.tailrace.service.simulation;

import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.position.Position;
import dev.tailrace.testing.Filter;
import dev.tailrace.testing.HistoryChecker;
import dev.tailrace.testing.Ledger;
import dev.tailrace.testing.Observation;
import dev.tailrace.testing.Promise;
import dev.tailrace.testing.Violation;
import dev.tailrace.testing.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What one subscriber saw. A table is owed to it once its position has reached an instance that still exists, since an
 * instance that is both made and removed ahead of the position leaves no trace.
 */
final class Journal {
    private final Cluster cluster;
    private final Wish wish;
    private final List<Observation> seen = new ArrayList<>();
    private final Set<String> owed = new HashSet<>();
    private final Map<String, Lsn> clearedAt = new HashMap<>();
    private final int eventsBefore;
    private Lsn first = Lsn.ZERO;
    private Lsn last = Lsn.MAX;

    Journal(Cluster cluster, Wish wish) {
        this.cluster = cluster;
        this.wish = wish;
        eventsBefore = cluster.secondary().events;
        cluster.primary().tables.keySet().forEach(this::release);
    }

    void add(Observation observation) {
        seen.add(observation);
    }

    /** For a start that the service chooses. */
    void startAt(Lsn lsn) {
        first = lsn;
    }

    /** For an end that the service chooses. */
    void endAt(Lsn lsn) {
        last = lsn;
    }

    /** For when no table is taken on from before, so that even a restore in between does no harm. */
    void startAfresh() {
        check(cluster.histories());
        seen.clear();
        first = Lsn.ZERO;
        cluster.primary().tables.keySet().forEach(this::release);
    }

    void release(String table) {
        owed.remove(table);
        clearedAt.remove(table);
        seen.add(new Observation.Released(table));
    }

    void cleared(String table, Lsn lsn) {
        clearedAt.put(table, lsn);
        seen.add(new Observation.Cleared(table));
    }

    boolean hasCopies() {
        return !clearedAt.isEmpty();
    }

    boolean isCleared(String table) {
        return clearedAt.containsKey(table);
    }

    /** To be called before the changes that lead up to the position are added. */
    void reach(Position position) {
        List<Integer> waiting = position.context().task() instanceof Position.Copying copy ? copy.waiting() : List.of();
        for (String name : wish.filters.keySet()) {
            UserTable table = cluster.primary().table(name);
            if (!table.instances.isEmpty()
                    && !waiting.contains(table.id)
                    && !table.instances
                            .get(0)
                            .enabledAt
                            .isAfter(position.cursor().lsn())
                    && cluster.primary().hasHad(position.cursor())
                    && owed.add(name)) {
                Lsn from = Collections.max(List.of(
                        table.instances.get(0).enabledAt,
                        clearedAt.getOrDefault(name, Lsn.ZERO).next()));
                seen.add(new Observation.OwedFrom(name, from.toString()));
            }
        }
    }

    /** After a restore, all that was seen must be of one of the given histories. */
    void check(List<Server> histories) {
        Violation violation = null;
        for (Server history : histories) {
            try {
                if (wish.request.getNetChanges()) {
                    checkNet(history);
                } else {
                    HistoryChecker.check(history.ledger, promise(history, wish.filters), seen);
                }
                return;
            } catch (Violation found) {
                if (violation != null) {
                    found.addSuppressed(violation);
                }
                violation = found;
            }
        }
        throw violation;
    }

    /** Net changes mean something only for the whole range, and for tables whose capture was not tampered with. */
    private void checkNet(Server history) {
        if (!seen.contains(new Observation.Ended())) {
            return;
        }
        Map<String, Filter> tables = new TreeMap<>(wish.filters);
        tables.keySet()
                .removeIf(name -> cluster.lostSince(name, eventsBefore)
                        || history.table(name).instances.isEmpty());
        Ledger captured = new Ledger();
        history.ledger.entries().stream()
                .filter(entry -> tables.containsKey(entry.write().table())
                        && !history.table(entry.write().table())
                                .instances
                                .get(0)
                                .enabledAt
                                .isAfter(Lsn.parse(entry.lsn())))
                .collect(Collectors.groupingBy(
                        Ledger.Entry::lsn, TreeMap::new, Collectors.mapping(Ledger.Entry::write, Collectors.toList())))
                .forEach(captured::commit);
        HistoryChecker.check(
                captured,
                promise(history, tables),
                seen.stream()
                        .filter(each -> each instanceof Observation.Changed change
                                ? tables.containsKey(change.write().table())
                                        && change.write().kind() != Write.Kind.ALTER
                                : each instanceof Observation.Ended)
                        .toList());
    }

    private Promise promise(Server history, Map<String, Filter> tables) {
        Set<String> range = history.history.values().stream()
                .filter(commit -> !first.isAfter(commit.lsn())
                        && !commit.lsn().isAfter(last)
                        && Wish.isInRange(wish.request.getStart(), wish.request.getEnd(), commit))
                .map(commit -> commit.lsn().toString())
                .collect(Collectors.toSet());
        return new Promise(range::contains, tables, wish.request.getNetChanges());
    }
}
