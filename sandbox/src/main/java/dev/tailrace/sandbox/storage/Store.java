package dev.tailrace.sandbox.storage;

import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.tx.TransactionStore;

/** All rows of all databases, in H2's transactional store, in memory. */
public final class Store implements AutoCloseable {
    final MVStore maps = new MVStore.Builder().open();
    final TransactionStore transactions = new TransactionStore(maps);
    final Locks locks = new Locks();

    private final AtomicLong sequence = new AtomicLong();

    public Store() {
        maps.setVersionsToKeep(0);
        transactions.init();
    }

    /** A number that no other row, map or version has. */
    public long next() {
        return sequence.incrementAndGet();
    }

    public void remove(Rows rows) {
        rows.maps().forEach(maps::removeMap);
    }

    @Override
    public void close() {
        maps.closeImmediately();
    }
}
