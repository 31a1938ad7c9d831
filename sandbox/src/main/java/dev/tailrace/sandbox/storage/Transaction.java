package dev.tailrace.sandbox.storage;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.h2.engine.IsolationLevel;
import org.h2.mvstore.tx.TransactionMap;
import org.jspecify.annotations.Nullable;

/**
 * A session's transactions, one after another. A scan sees what was committed when it began, and its own writes. Only
 * {@link #kill} may be called from another thread.
 */
public final class Transaction {
    public record Savepoint(long rows, int undo) {}

    private final Store store;
    private final List<Runnable> undo = new ArrayList<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final Set<Long> written = new HashSet<>();
    private org.h2.mvstore.tx.@Nullable Transaction open;
    private long lockTimeout = -1;
    private volatile boolean killed;

    public Transaction(Store store) {
        this.store = store;
    }

    private org.h2.mvstore.tx.Transaction h2() {
        if (open == null) {
            open = store.transactions.begin((map, key, was, is) -> {}, 0, 0, IsolationLevel.READ_COMMITTED);
            store.began(open.getId(), this);
        }
        return open;
    }

    private TransactionMap<Object[], Object[]> map(Rows rows, int tree) {
        return h2().openMapX(rows.maps().get(tree));
    }

    public Rows create(List<Tree> trees, long identities) {
        var maps = trees.stream()
                .map(tree -> h2().openMap("rows" + store.next(), tree, tree).map)
                .toList();
        Rows rows = new Rows(trees, maps, new AtomicLong(identities));
        onRollback(() -> store.remove(rows));
        return rows;
    }

    public void drop(Rows rows) {
        append(afterCommit, () -> store.remove(rows));
    }

    /** Returns false if the receiver asked to stop. A missing bound is open. */
    public boolean scan(
            Rows rows,
            int tree,
            Object @Nullable [] low,
            Object @Nullable [] high,
            boolean reverse,
            Predicate<Object[]> receiver) {
        var entries = map(rows, tree).entryIterator(reverse ? high : low, reverse ? low : high, reverse);
        for (var entry = entries.fetchNext(); entry != null; entry = entries.fetchNext()) {
            checkAlive();
            if (!receiver.test(entry.getValue())) {
                return false;
            }
        }
        return true;
    }

    public List<Object[]> all(Rows rows) {
        List<Object[]> all = new ArrayList<>();
        scan(rows, 0, null, null, false, all::add);
        return all;
    }

    /** Returns false if the key is taken. */
    public boolean add(Rows rows, int tree, Object[] row) {
        Object[] key = rows.trees().get(tree).key(row);
        return write(rows, tree, key, map -> map.putIfAbsent(key, row) == null);
    }

    /** Replaces or removes a row, and returns false if another transaction got to it first. */
    @SuppressWarnings("ReferenceEquality") // Each version of a row is an array of its own.
    public boolean replace(Rows rows, int tree, Object[] row, Object @Nullable [] with) {
        Object[] key = rows.trees().get(tree).key(row);
        return write(rows, tree, key, map -> (with == null ? map.remove(key) : map.put(key, with)) == row);
    }

    /** Writes once no other transaction holds the key, so that H2 never waits: its choice of a victim has races. */
    private boolean write(Rows rows, int tree, Object[] key, Predicate<TransactionMap<Object[], Object[]>> write) {
        var map = map(rows, tree);
        while (true) {
            synchronized (map.map) {
                Transaction writer = store.writer(map.map.get(key));
                if (writer == null || equals(writer)) {
                    return write.test(map);
                }
            }
            store.locks.await(this, () -> Stream.ofNullable(store.writer(map.map.get(key))));
        }
    }

    void checkWait(long since) {
        checkAlive();
        if (lockTimeout >= 0 && (System.nanoTime() - since) / 1_000_000 >= lockTimeout) {
            throw Errors.lockTimeout();
        }
    }

    public void checkAlive() {
        if (killed) {
            throw killedError();
        }
    }

    static SqlError killedError() {
        return new SqlError(596, 21, "Cannot continue the execution because the session is in the kill state.");
    }

    public void kill() {
        killed = true;
    }

    /** In milliseconds; negative for no limit. */
    public void setLockTimeout(long millis) {
        lockTimeout = millis;
    }

    public long lockTimeout() {
        return lockTimeout;
    }

    /** Keeps the tables' definitions as they are while the work runs. */
    public <T> T reading(Set<Long> tables, Supplier<T> work) {
        if (tables.isEmpty()) {
            return work.get();
        }
        store.locks.share(this, tables);
        try {
            return work.get();
        } finally {
            store.locks.unshare(this, tables);
        }
    }

    /** Keeps the table's definition as it is until the transaction ends. */
    public void lockShared(long table) {
        if (!written.contains(table)) {
            store.locks.share(this, Set.of(table));
            written.add(table);
        }
    }

    public void lockExclusive(long table) {
        store.locks.own(this, table);
    }

    public void onRollback(Runnable action) {
        undo.add(action);
    }

    /** Adds to a list, until a rollback. */
    public <T> void append(List<T> list, T item) {
        list.add(item);
        onRollback(() -> list.removeLast());
    }

    /** Sets an entry of a map, or with null removes it, until a rollback. */
    public <K, V> void put(Map<K, V> map, K key, @Nullable V value) {
        V old = value == null ? map.remove(key) : map.put(key, value);
        onRollback(() -> map.compute(key, (same, current) -> old));
    }

    public Savepoint savepoint() {
        return new Savepoint(open == null ? 0 : open.setSavepoint(), undo.size());
    }

    public void rollbackTo(Savepoint savepoint) {
        if (open != null) {
            open.rollbackToSavepoint(Math.min(savepoint.rows(), open.setSavepoint()));
        }
        undoTo(savepoint.undo());
    }

    private void undoTo(int size) {
        while (undo.size() > size) {
            undo.removeLast().run();
        }
    }

    public void commit() {
        if (open != null) {
            open.commit();
        }
        afterCommit.forEach(Runnable::run);
        end();
    }

    public void rollback() {
        if (open != null) {
            open.rollback();
        }
        undoTo(0);
        end();
    }

    private void end() {
        open = null;
        undo.clear();
        afterCommit.clear();
        written.clear();
        store.locks.release(this);
    }
}
