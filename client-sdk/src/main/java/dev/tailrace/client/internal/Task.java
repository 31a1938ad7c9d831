package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.HandlerException;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.rpc.Stop;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;

/** A subscription's thread and its outcome. */
abstract class Task implements Subscription {
    private final Thread thread;

    /** True when the stream reached its end, and false when it was cancelled. */
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }

    Task(String name) {
        thread = new Thread(this::run, name);
        thread.setDaemon(false);
    }

    /** Does the work, and returns whether it reached the end. */
    abstract boolean follow() throws InterruptedException;

    abstract void report(TailraceException failure);

    /** Whether the outcome waits for the calling thread. */
    boolean isCaller() {
        return Thread.currentThread().equals(thread);
    }

    final void start() {
        thread.start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action is the last word.
    final void whenOver(BiConsumer<Boolean, Throwable> action) {
        outcome.whenComplete(action);
    }

    @Override
    public final void await() throws InterruptedException {
        await(ChronoUnit.FOREVER.getDuration());
    }

    @Override
    public final boolean await(Duration timeout) throws InterruptedException {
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
    public final CompletableFuture<Void> completion() {
        return outcome.thenRun(() -> {});
    }

    @Override
    public final void close() {
        cancel();
        if (!isCaller()) {
            outcome.exceptionally(reportedElsewhere -> false).join();
        }
    }

    /** Runs the user's code, so that nothing it throws is taken for the service's error. */
    static <T> T users(Callable<T> code) {
        try {
            return code.call();
        } catch (Stop.Stopped | TransactionDelivery.TooLarge ours) {
            throw ours;
        } catch (Throwable e) {
            throw new HandlerException("HANDLER_FAILED", e.toString(), null, e);
        }
    }

    /** As {@link #users}, for code without a result. */
    static void tell(Action code) {
        users(() -> {
            code.run();
            return true;
        });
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

    private void fail(TailraceException failure) {
        try {
            report(failure);
        } finally {
            outcome.completeExceptionally(failure);
        }
    }
}
