package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.storage.Transaction;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A session's transactions as T-SQL has them: counted, named, and committing by themselves when none was begun. */
final class Transactions {
    private record Journal(LocalDateTime began, List<Object> entries) {}

    private record Named(String name, Transaction.Savepoint savepoint) {}

    final Transaction current;

    private final EngineSession session;
    private final Map<Database, Journal> journals = new TreeMap<>(Comparator.comparingInt(Database::id));
    private final List<Named> savepoints = new ArrayList<>();
    private String outermostName = "";
    private final AtomicInteger count = new AtomicInteger();

    /** How many calls of {@link #atomically} are under way; only the outermost may end the transaction. */
    private int depth;

    Transactions(EngineSession session, Transaction current) {
        this.session = session;
        this.current = current;
    }

    int count() {
        return count.get();
    }

    void atomically(Runnable work) {
        atomically(() -> {
            work.run();
            return work;
        });
    }

    <T> T atomically(Supplier<T> work) {
        Transaction.Savepoint start = current.savepoint();
        boolean succeeded = false;
        depth++;
        try {
            T result = work.get();
            succeeded = true;
            return result;
        } finally {
            depth--;
            if (depth == 0 && count() == 0) {
                end(succeeded);
            } else if (!succeeded) {
                current.rollbackTo(start);
            }
        }
    }

    void beginImplicitly(Results results) {
        if (count() == 0 && depth == 0 && !session.internal() && session.settings.on("implicit_transactions")) {
            begin("", results);
        }
    }

    void begin(String name, Results results) {
        if (count.incrementAndGet() == 1) {
            outermostName = name;
            results.transaction(Results.Transaction.BEGAN);
        }
    }

    void commit(Results results) {
        requireOpen(3902, "COMMIT");
        if (count.decrementAndGet() == 0) {
            if (depth == 0) {
                end(true);
            }
            results.transaction(Results.Transaction.COMMITTED);
        }
    }

    void save(String name) {
        requireOpen(628, "SAVE");
        savepoints.add(new Named(name, current.savepoint()));
    }

    void rollback(String name, Results results) {
        requireOpen(3903, "ROLLBACK");
        for (int i = savepoints.size() - 1; i >= 0; i--) {
            if (savepoints.get(i).name.equals(name)) {
                current.rollbackTo(savepoints.get(i).savepoint);
                savepoints.subList(i + 1, savepoints.size()).clear();
                return;
            }
        }
        if (!name.isEmpty() && !name.equals(outermostName)) {
            throw new SqlError(
                    6401, "Cannot roll back " + name + ". No transaction or savepoint of that name was found.");
        }
        abort(results);
    }

    void abort(Results results) {
        boolean open = count.getAndSet(0) > 0;
        end(false);
        if (open) {
            results.transaction(Results.Transaction.ROLLED_BACK);
        }
    }

    private void requireOpen(int error, String statement) {
        if (count() == 0) {
            throw new SqlError(
                    error, "The " + statement + " TRANSACTION request has no corresponding BEGIN TRANSACTION.");
        }
    }

    /** Notes a write to the database, and returns its journal. */
    List<Object> wrote(Database database) {
        return journals.computeIfAbsent(database, key -> new Journal(session.engine.now(), new ArrayList<>())).entries;
    }

    private void end(boolean commit) {
        depth++;
        try {
            if (commit) {
                Runnable steps = current::commit;
                for (var journal : journals.entrySet()) {
                    steps = around(steps, journal.getKey(), journal.getValue());
                }
                steps.run();
            }
        } finally {
            depth--;
            current.rollback();
            journals.clear();
            savepoints.clear();
        }
    }

    private Runnable around(Runnable commit, Database database, Journal journal) {
        Runnable steps = commit;
        if (!journal.entries.isEmpty()) {
            for (Extension extension : session.engine.extensions) {
                Runnable inner = steps;
                steps = () -> extension.aroundCommit(session.context(database), journal.began, journal.entries, inner);
            }
        }
        Runnable all = steps;
        return () -> {
            database.commitLock().lock();
            try {
                all.run();
            } finally {
                database.commitLock().unlock();
            }
        };
    }
}
