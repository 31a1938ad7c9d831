package dev.tailrace.sandbox.storage;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.tx.TransactionStore;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/** All rows of all databases, in H2's transactional store, in memory. */
public final class Store implements AutoCloseable {
    /** H2 marks an uncommitted entry with its transaction's slot, above this many bits of undo position. */
    private static final int UNDO_BITS = 40;

    final MVStore maps = new MVStore.Builder().open();
    final TransactionStore transactions = new TransactionStore(maps);
    final Locks locks = new Locks();

    private final Map<Integer, Transaction> slots = new ConcurrentHashMap<>();
    private final AtomicLong sequence = new AtomicLong();

    public Store() {
        maps.setVersionsToKeep(0);
        transactions.init();
    }

    /** A number that no other row, map or version has. */
    public long next() {
        return sequence.incrementAndGet();
    }

    void began(int slot, Transaction transaction) {
        slots.put(slot, transaction);
    }

    /** The transaction that wrote the entry, while it has not ended. */
    @Nullable
    Transaction writer(@Nullable VersionedValue<Object[]> entry) {
        return entry == null || entry.isCommitted() ? null : slots.get((int) (entry.getOperationId() >>> UNDO_BITS));
    }

    public void remove(Rows rows) {
        rows.maps().forEach(maps::removeMap);
    }

    @Override
    public void close() {
        maps.closeImmediately();
    }
}
