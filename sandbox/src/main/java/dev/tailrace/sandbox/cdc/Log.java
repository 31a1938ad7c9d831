package dev.tailrace.sandbox.cdc;

import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A database's transaction log: it hands out LSNs, and holds what has committed until capture has read it. */
final class Log {
    record Transaction(long lsn, LocalDateTime began, LocalDateTime ended, List<Entry> entries) {}

    private final Deque<Transaction> pending = new ArrayDeque<>();
    private long last = Lsn.FIRST;

    /** A copy goes on from the same LSN, which is how a restore comes to reuse them. */
    synchronized Log copy() {
        var copy = new Log();
        copy.last = last;
        copy.pending.addAll(pending);
        return copy;
    }

    /** Takes the LSNs of this many records, and returns the first. */
    synchronized long reserve(int records) {
        long first = Lsn.next(last);
        for (int i = 0; i < records; i++) {
            last = Lsn.next(last);
        }
        return first;
    }

    /** Takes the LSN of a commit record, which ends its block. The caller holds the commit lock until it appends. */
    synchronized long flush() {
        long commit = Lsn.next(last);
        last = Lsn.nextBlock(commit);
        return commit;
    }

    synchronized void append(Transaction transaction) {
        pending.add(transaction);
        notifyAll();
    }

    synchronized List<Transaction> oldest(long count) {
        return pending.stream().limit(count).toList();
    }

    synchronized void truncateThrough(long lsn) {
        while (!pending.isEmpty() && pending.element().lsn <= lsn) {
            pending.remove();
        }
    }

    /** Returns when there is something to read, when the time is up, or on {@link #wake}. */
    @SuppressWarnings("WaitNotInLoop") // Returning early costs one empty scan.
    synchronized void awaitCommit(long millis) throws InterruptedException {
        if (pending.isEmpty()) {
            wait(millis);
        }
    }

    synchronized void wake() {
        notifyAll();
    }
}
