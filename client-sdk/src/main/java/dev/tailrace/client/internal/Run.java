package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.HandlerException;
import dev.tailrace.client.Position;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.decode.Event;
import dev.tailrace.client.internal.rpc.Feed;
import dev.tailrace.client.internal.rpc.Stop;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A subscription's thread: it takes events from the feed, calls the user's code, and then records progress. */
final class Run implements Subscription {
    private final Thread thread;
    private final Function<Optional<Position>, Feed> feeds;
    private final Delivery delivery;
    private final Signals signals;
    private final Progress progress;
    private final Stop stop;

    /** True when the stream reached its end, and false when it was cancelled. */
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    private volatile @Nullable Feed feed;

    Run(
            String name,
            Function<Optional<Position>, Feed> feeds,
            Delivery delivery,
            Signals signals,
            Progress progress,
            Stop stop) {
        this.feeds = feeds;
        this.delivery = delivery;
        this.signals = signals;
        this.progress = progress;
        this.stop = stop;
        thread = new Thread(this::run, name);
        thread.setDaemon(false);
    }

    void start(Runnable afterwards) {
        whenOver((reachedEnd, failure) -> afterwards.run());
        thread.start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action is the last word.
    void whenOver(BiConsumer<Boolean, Throwable> action) {
        outcome.whenComplete(action);
    }

    @Override
    public Optional<Position> position() {
        return progress.reached();
    }

    @Override
    public void await() throws InterruptedException {
        await(ChronoUnit.FOREVER.getDuration());
    }

    @Override
    public boolean await(Duration timeout) throws InterruptedException {
        try {
            outcome.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException stillRunning) {
            return false;
        } catch (ExecutionException e) {
            throw (TailraceException) requireNonNull(e.getCause());
        }
    }

    @Override
    public CompletableFuture<Void> completion() {
        return outcome.thenRun(() -> {});
    }

    @Override
    public void cancel() {
        stop.request();
        Feed current = feed;
        if (current != null) {
            current.close();
        }
    }

    @Override
    public void close() {
        cancel();
        if (!Thread.currentThread().equals(thread)) {
            outcome.exceptionally(reportedElsewhere -> false).join();
        }
    }

    private void run() {
        try {
            outcome.complete(follow());
        } catch (TailraceException e) {
            fail(e);
        } catch (Throwable e) {
            fail(new TailraceException("CLIENT_FAILED", "The subscription's thread failed: " + e, null, e));
        }
    }

    private boolean follow() throws InterruptedException {
        boolean reachedEnd = false;
        try (Feed events = feeds.apply(users(progress::load))) {
            feed = events;
            while (!reachedEnd) {
                Event event = events.next();
                reachedEnd = !users(() -> handle(event));
            }
        } catch (Stop.Stopped cancelled) {
            // Not a failure: what was finished is saved below.
        } catch (TailraceException failure) {
            try {
                progress.save();
            } catch (Exception e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        users(this::save);
        return reachedEnd;
    }

    private boolean handle(Event event) throws Exception {
        stop.check();
        if (event instanceof Event.Data data) {
            signals.before(data.batch());
            delivery.deliver(data.batch(), progress);
            signals.snapshot(data.batch());
            pass(data.batch().position());
            signals.after(data.batch());
        } else if (event instanceof Event.Began began) {
            pass(began.position());
            signals.connected(began.endpoint());
        } else if (event instanceof Event.Schema schema) {
            signals.listener().onSchema(schema.schema());
        } else if (event instanceof Event.Interrupted interrupted) {
            signals.listener().onReconnect(interrupted.cause(), interrupted.delay());
        } else {
            delivery.finish(progress);
            return false;
        }
        return true;
    }

    private void pass(Optional<Position> position) throws Exception {
        if (!delivery.isHolding()) {
            position.ifPresent(progress::reach);
        }
        progress.save();
    }

    private boolean save() throws Exception {
        progress.save();
        return true;
    }

    /** Runs the user's code, so that nothing it throws is taken for the service's error. */
    private static <T> T users(Callable<T> code) {
        try {
            return code.call();
        } catch (Stop.Stopped | TransactionDelivery.TooLarge ours) {
            throw ours;
        } catch (Throwable e) {
            throw new HandlerException("HANDLER_FAILED", e.toString(), null, e);
        }
    }

    private void fail(TailraceException failure) {
        try {
            signals.listener().onFailure(failure);
        } finally {
            outcome.completeExceptionally(failure);
        }
    }
}
