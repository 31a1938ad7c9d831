package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Handler;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.internal.rpc.Stop;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One subscriber of a publisher. Its demand holds back the subscription's thread, which makes every signal but the first. */
final class FlowBridge<T> implements Flow.Subscription {
    private final Stop stop = new Stop();
    private final AtomicLong demand = new AtomicLong();

    /** Null once it has cancelled or was told the end. */
    private volatile Flow.@Nullable Subscriber<? super T> subscriber;

    private volatile @Nullable Throwable violation;

    FlowBridge(Flow.Subscriber<? super T> subscriber) {
        this.subscriber = requireNonNull(subscriber, "subscriber");
    }

    void start(Launcher launcher, SubscriptionRequest request, BiFunction<Handler<T>, Stop, Delivery> delivery) {
        requireNonNull(subscriber).onSubscribe(this);
        try {
            launcher.launch(request, stop, delivery.apply(this::emit, stop)).whenOver(this::end);
        } catch (IllegalStateException clientClosed) {
            end(false, clientClosed);
        }
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            violation = new IllegalArgumentException("Rule 3.9 forbids a non-positive subscription request: " + count);
            stop.request();
        } else if (demand.getAndAccumulate(count, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b) == 0) {
            stop.wake();
        }
    }

    @Override
    public void cancel() {
        subscriber = null;
        stop.request();
    }

    private void emit(T item) throws InterruptedException {
        if (demand.get() == 0) {
            stop.await(() -> demand.get() > 0, ChronoUnit.FOREVER.getDuration());
        }
        demand.decrementAndGet();
        Flow.Subscriber<? super T> target = subscriber;
        if (target != null) {
            target.onNext(item);
        }
    }

    private void end(@Nullable Boolean reachedEnd, @Nullable Throwable failure) {
        Flow.Subscriber<? super T> target = subscriber;
        subscriber = null;
        Throwable error = violation != null ? violation : failure;
        if (target == null) {
            return;
        }
        if (error == null && Boolean.TRUE.equals(reachedEnd)) {
            target.onComplete();
        } else {
            target.onError(error != null ? error : new CancellationException("The client was closed."));
        }
    }
}
