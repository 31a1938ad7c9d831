package dev.tailrace.system.groups;

import static dev.tailrace.system.harness.Wait.await;

import dev.tailrace.client.Change;
import dev.tailrace.client.Handler;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import dev.tailrace.system.harness.Changes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A worker in this process that keeps all it gets. */
final class Member implements Listener, AutoCloseable {
    final List<Change> changes = new CopyOnWriteArrayList<>();
    final Set<Integer> partitions = ConcurrentHashMap.newKeySet();
    final Set<Integer> consistent = ConcurrentHashMap.newKeySet();
    final List<String> cleared = new CopyOnWriteArrayList<>();

    /** The thread's name tells the partition. */
    final Map<String, List<Change>> byThread = new ConcurrentHashMap<>();

    final Subscription subscription;

    Member(TailraceClient client, String name, Handler<Change> work) {
        subscription = client.worker(name).listener(this).onChange(change -> {
            work.handle(change);
            byThread.computeIfAbsent(Thread.currentThread().getName(), thread -> new CopyOnWriteArrayList<>())
                    .add(change);
            changes.add(change);
        });
    }

    List<Integer> ids() {
        return Changes.ids(List.copyOf(changes));
    }

    void until(String what, BooleanSupplier condition) {
        await(what).until(() -> subscription.await(Duration.ZERO) || condition.getAsBoolean());
    }

    void awaitChanges(int count) {
        until(count + " changes", () -> changes.size() >= count);
    }

    void awaitPartitions(int count) {
        until(count + " partitions", () -> partitions.size() == count);
    }

    @Override
    public Listener forPartition(int index) {
        return new Listener() {
            @Override
            public void onAssigned(int partition) {
                partitions.add(partition);
            }

            @Override
            public void onReleased(int partition) {
                partitions.remove(partition);
            }

            @Override
            public void onSnapshotConsistent() {
                consistent.add(index);
            }

            @Override
            public void onClear(String table) {
                cleared.add(table);
            }

            @Override
            public void onReconnect(UnavailableException cause, Duration delay) {}
        };
    }

    @Override
    public void onReconnect(UnavailableException cause, Duration delay) {}

    @Override
    public void onFailure(TailraceException failure) {}

    @Override
    public void close() {
        subscription.close();
    }
}
