package dev.tailrace.system.harness;

import static dev.tailrace.system.harness.Wait.await;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** An SDK subscription that keeps all it gets. A wait fails at once when the subscription ends without its condition. */
public final class Collector implements AutoCloseable {
    private final List<Batch> batches = new CopyOnWriteArrayList<>();
    private final List<UnavailableException> interruptions = new CopyOnWriteArrayList<>();
    private final Subscription subscription;
    private volatile TailraceException failure;

    public Collector(TailraceClient client, SubscriptionRequest request) {
        subscription = client.subscriber(request)
                .listener(new Listener() {
                    @Override
                    public void onReconnect(UnavailableException cause, Duration delay) {
                        interruptions.add(cause);
                    }

                    @Override
                    public void onFailure(TailraceException cause) {
                        failure = cause;
                    }
                })
                .onBatch(batches::add);
    }

    public List<Batch> batches() {
        return List.copyOf(batches);
    }

    public List<Change> changes() {
        return batches.stream().flatMap(batch -> batch.changes().stream()).toList();
    }

    /** Why the SDK had to call again, each time. */
    public List<UnavailableException> interruptions() {
        return List.copyOf(interruptions);
    }

    public Position position() {
        return subscription.position().orElseThrow();
    }

    /** Returns all changes so far, once there are this many. */
    public List<Change> awaitChanges(int count) {
        until(count + " changes", () -> changes().size() >= count);
        return changes();
    }

    /** Returns all changes so far, once the stream is complete through the LSN. */
    public List<Change> awaitThrough(Lsn lsn) {
        awaitBatch(
                "complete through " + lsn,
                batch -> batch.completeThrough().orElse(Lsn.ZERO).compareTo(lsn) >= 0);
        return changes();
    }

    public Collector awaitCaughtUp() {
        awaitBatch("caught up", Batch::caughtUp);
        return this;
    }

    /** Returns the first such batch, which may have come already. */
    public Batch awaitBatch(String what, Predicate<Batch> wanted) {
        return awaitBatchFrom(0, what, wanted);
    }

    /** Returns the first such batch that comes after this call. */
    public Batch awaitNextBatch(String what, Predicate<Batch> wanted) {
        return awaitBatchFrom(batches.size(), what, wanted);
    }

    private Batch awaitBatchFrom(int first, String what, Predicate<Batch> wanted) {
        until("a batch: " + what, () -> batches.stream().skip(first).anyMatch(wanted));
        return batches.stream().skip(first).filter(wanted).findFirst().orElseThrow();
    }

    public UnavailableException awaitInterruption() {
        until("an interruption", () -> !interruptions.isEmpty());
        return interruptions.get(0);
    }

    /** Waits for the requested end. */
    public Collector awaitEnd() {
        until("the end", () -> isOver() && failure == null);
        return this;
    }

    public TailraceException awaitFailure() {
        until("a failure", () -> failure != null);
        return failure;
    }

    private boolean isOver() {
        return subscription.completion().isDone();
    }

    private void until(String what, BooleanSupplier condition) {
        try {
            await(what).until(() -> isOver() || condition.getAsBoolean());
        } catch (RuntimeException timeout) {
            throw new AssertionError("Waited in vain for " + what + ": " + this, timeout);
        }
        if (!condition.getAsBoolean()) {
            throw new AssertionError("The subscription ended without " + what + ": " + this, failure);
        }
    }

    @Override
    public void close() {
        subscription.close();
    }

    @Override
    public String toString() {
        return "%d changes in %d batches, the last with %s; interrupted by %s"
                .formatted(
                        changes().size(),
                        batches.size(),
                        batches.isEmpty() ? "" : batches.getLast().status(),
                        interruptions.stream()
                                .map(Throwable::getMessage)
                                .distinct()
                                .toList());
    }
}
