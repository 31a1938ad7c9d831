package dev.tailrace.sandbox.storage;

import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Table locks, shared or exclusive, and every wait for a table or a row. The waiter that closes a cycle is its victim. */
final class Locks {
    private static final int WAIT_MILLIS = 20;

    private final Map<Long, Transaction> owners = new HashMap<>();
    private final Map<Transaction, List<Set<Long>>> shared = new HashMap<>();
    /** Whom each waiter waits for now. A list made when it fell asleep could show a cycle that has since gone. */
    private final Map<Transaction, Supplier<Stream<Transaction>>> waits = new HashMap<>();

    synchronized void share(Transaction asker, Set<Long> tables) {
        await(
                asker,
                () -> owners.entrySet().stream()
                        .filter(owner -> tables.contains(owner.getKey()) && !shares(asker, owner.getKey()))
                        .map(Map.Entry::getValue));
        shared.computeIfAbsent(asker, key -> new ArrayList<>()).add(tables);
    }

    synchronized void unshare(Transaction holder, Set<Long> tables) {
        List<Set<Long>> held = shared.get(holder);
        if (held != null) {
            held.remove(tables);
            notifyAll();
        }
    }

    /** The claim comes before the wait, so that a stream of readers cannot starve it. */
    synchronized void own(Transaction asker, long table) {
        await(asker, () -> Stream.ofNullable(owners.get(table)));
        owners.put(table, asker);
        try {
            await(asker, () -> shared.keySet().stream().filter(other -> shares(other, table)));
        } catch (RuntimeException e) {
            owners.remove(table);
            notifyAll();
            throw e;
        }
    }

    synchronized void release(Transaction holder) {
        shared.remove(holder);
        owners.values().removeIf(holder::equals);
        notifyAll();
    }

    private boolean shares(Transaction holder, long table) {
        return shared.getOrDefault(holder, List.of()).stream().anyMatch(tables -> tables.contains(table));
    }

    synchronized void await(Transaction asker, Supplier<Stream<Transaction>> holders) {
        long since = System.nanoTime();
        try {
            while (true) {
                List<Transaction> blockers =
                        holders.get().filter(holder -> !asker.equals(holder)).toList();
                if (blockers.isEmpty()) {
                    return;
                }
                waits.put(asker, holders);
                if (reaches(asker, asker, new HashSet<>())) {
                    throw Errors.deadlock();
                }
                asker.checkWait(since);
                wait(WAIT_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Transaction.killedError();
        } finally {
            waits.remove(asker);
        }
    }

    private boolean reaches(Transaction from, Transaction to, Set<Transaction> seen) {
        return waits.getOrDefault(from, Stream::empty)
                .get()
                .filter(next -> !next.equals(from))
                .anyMatch(next -> Objects.equals(next, to) || (seen.add(next) && reaches(next, to, seen)));
    }
}
