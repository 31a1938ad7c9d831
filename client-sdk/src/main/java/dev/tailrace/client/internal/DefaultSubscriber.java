package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.DeadLetters;
import dev.tailrace.client.Handler;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Subscriber;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.internal.rpc.Stop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Collects the options, and puts a subscription together from them. */
final class DefaultSubscriber implements Subscriber {
    private final DefaultClient client;
    private final Target target;
    private Listener listener = new Listener() {};
    private @Nullable CheckpointStore store;
    private @Nullable DeadLetters deadLetters;
    private long prefetchBytes = 8 << 20;
    private boolean failFast;
    private Retry retry = Retry.NEVER;

    DefaultSubscriber(DefaultClient client, Target target) {
        this.client = client;
        this.target = target;
    }

    @Override
    public Subscriber listener(Listener listener) {
        this.listener = requireNonNull(listener, "listener");
        return this;
    }

    @Override
    public Subscriber checkpoints(CheckpointStore store) {
        refuse(
                target instanceof Target.Group,
                "The service keeps a worker's positions, so it takes no checkpoint store.");
        this.store = requireNonNull(store, "store");
        return this;
    }

    @Override
    public Subscriber prefetchBytes(long bytes) {
        prefetchBytes = positive(bytes, "prefetchBytes");
        return this;
    }

    @Override
    public Subscriber failFast() {
        failFast = true;
        return this;
    }

    @Override
    public Subscriber retry(int attempts, Duration pause) {
        retry = new Retry(attempts, pause);
        return this;
    }

    @Override
    public Subscriber deadLetters(DeadLetters deadLetters) {
        this.deadLetters = requireNonNull(deadLetters, "deadLetters");
        return this;
    }

    @Override
    public Subscription onChange(Handler<Change> handler) {
        DeadLetters letters = deadLetters;
        return start(handler, (retried, stop) -> Delivery.ofChanges(Retry.orDeadLetter(retried, letters), stop));
    }

    @Override
    public Subscription onBatch(Handler<Batch> handler) {
        refuse(deadLetters != null, "Dead letters need onChange.");
        return start(handler, Delivery::ofBatches);
    }

    @Override
    public Subscription onTransaction(long maxBytes, Handler<List<Change>> handler) {
        refuse(deadLetters != null, "Dead letters need onChange.");
        long cap = positive(maxBytes, "maxBytes");
        return start(handler, (retried, stop) -> new TransactionDelivery(cap, retried, stop));
    }

    private <T> Subscription start(Handler<T> handler, BiFunction<Handler<T>, Stop, Delivery> delivery) {
        requireNonNull(handler, "handler");
        Retry settled = retry;
        return launcher().launch(target, stop -> delivery.apply(settled.around(handler, stop), stop));
    }

    @Override
    public Flow.Publisher<Change> changes() {
        return publisher(Delivery::ofChanges);
    }

    @Override
    public Flow.Publisher<Batch> batches() {
        return publisher(Delivery::ofBatches);
    }

    private <T> Flow.Publisher<T> publisher(BiFunction<Handler<T>, Stop, Delivery> delivery) {
        refuse(
                store != null || deadLetters != null || retry.attempts() > 1,
                "A publisher cannot tell when work is finished or has failed, so it takes no checkpoints, retry or dead letters.");
        if (!(target instanceof Target.Stream stream)) {
            throw new IllegalStateException(
                    "A publisher cannot tell when work is finished, so a worker needs a handler.");
        }
        Launcher launcher = launcher();
        return subscriber -> new FlowBridge<T>(subscriber).start(launcher, stream.request(), delivery);
    }

    private Launcher launcher() {
        return new Launcher(client, listener, store, prefetchBytes, failFast);
    }

    private static void refuse(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalStateException(why);
        }
    }

    private static long positive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException(name + " must be positive: " + value);
        }
        return value;
    }
}
