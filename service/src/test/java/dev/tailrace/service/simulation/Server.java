package dev.tailrace.service.simulation;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.position.Coordinate;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.testing.Ledger;
import dev.tailrace.testing.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One copy of the database. Its state depends only on the events that it was given, so it can lag or be rewound. */
final class Server {
    /** By first name. */
    final Map<String, UserTable> tables = new TreeMap<>();

    final NavigableMap<Lsn, Commit> mapping = new TreeMap<>();
    /** Every commit of this history, whether captured, waiting or cleaned up. */
    final NavigableMap<Lsn, Commit> history = new TreeMap<>();

    final Ledger ledger = new Ledger();
    /** What the capture job has yet to do. */
    private final Deque<Runnable> log = new ArrayDeque<>();

    int events;
    /** False once it is shut down for a restore. */
    boolean online = true;

    UserTable table(String name) {
        return tables.get(name);
    }

    Stream<CapturedRows> instances() {
        return tables.values().stream().flatMap(table -> table.instances.stream());
    }

    Commit head() {
        return mapping.isEmpty() ? Commit.ORIGIN : mapping.lastEntry().getValue();
    }

    boolean hasHad(Cursor cursor) {
        return cursor.isOrigin()
                || history.getOrDefault(cursor.lsn(), Commit.ORIGIN).anchors(cursor);
    }

    int waiting() {
        return log.size();
    }

    void scan(int transactions) {
        for (int i = 0; i < transactions && !log.isEmpty(); i++) {
            log.remove().run();
        }
    }

    /** For an entry that has no changes. */
    void note(Commit commit) {
        history.put(commit.lsn(), commit);
        log.add(() -> {
            if (instances().findAny().isPresent()) {
                mapping.put(commit.lsn(), commit);
            }
        });
    }

    void commit(Commit commit, List<Step> steps, boolean hasCommandIds) {
        Lsn lsn = commit.lsn();
        history.put(lsn, commit);
        ledger.commit(
                lsn.toString(),
                steps.stream().flatMap(step -> step.writes().stream()).toList());
        steps.forEach(step -> Statements.apply(step, table(step.table()).rows));
        List<Runnable> records = new ArrayList<>();
        for (Step step : steps) {
            for (CapturedRows instance : table(step.table()).instances) {
                int command = hasCommandIds ? records.size() + 1 : Coordinate.NO_COMMAND;
                records.add(() -> {
                    if (table(step.table()).instances.contains(instance)) {
                        instance.capture(step, lsn, command, new Lsn(lsn.high() - 1, (char) (step.slot() + 1)));
                        mapping.put(lsn, commit);
                    }
                });
            }
        }
        log.add(() -> records.forEach(Runnable::run));
    }

    void addColumn(Commit commit, String name, boolean mapped) {
        history.put(commit.lsn(), commit);
        ledger.commit(commit.lsn().toString(), List.of(Write.alter(name)));
        table(name).columns.add(Design.ADDED + table(name).columns.size());
        log.add(() -> capturing(name, commit.lsn()).forEach(instance -> {
            instance.ddl.add(commit.lsn());
            if (mapped) {
                mapping.put(commit.lsn(), commit);
            }
        }));
    }

    private List<CapturedRows> capturing(String table, Lsn lsn) {
        return table(table).instances.stream()
                .filter(instance -> !instance.enabledAt.isAfter(lsn))
                .toList();
    }

    void disable(String table, int instance) {
        table(table).instances.remove(instance);
        if (instances().findAny().isEmpty()) {
            mapping.clear();
        }
    }

    /** The second half of cleanup, which deletes what is below the marks. */
    void purge() {
        instances()
                .forEach(instance ->
                        instance.rows.headMap(Coordinate.before(instance.mark)).clear());
        instances()
                .map(instance -> instance.mark)
                .filter(mapping::containsKey)
                .min(Comparator.naturalOrder())
                .ifPresent(lowest -> mapping.headMap(lowest).clear());
    }
}
