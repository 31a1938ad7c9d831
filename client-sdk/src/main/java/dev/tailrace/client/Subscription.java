package dev.tailrace.client;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A running subscription. Its thread keeps the JVM alive until it ends. Any thread may call these methods. */
public interface Subscription extends AutoCloseable {
    /** Returns where to resume: all before it was handled. It is brought up to date after each batch and at the end. */
    Optional<Position> position();

    /**
     * Waits until the subscription reaches its end or is stopped.
     *
     * @throws TailraceException if it failed
     */
    void await() throws InterruptedException;

    /** As {@link #await()}, but returns false if it is still running after the time. */
    boolean await(Duration timeout) throws InterruptedException;

    /** Completes as {@link #await()} does. */
    CompletableFuture<Void> completion();

    /** Cancels the call and returns at once. A handler call in progress finishes, and no other follows. */
    void cancel();

    /** Cancels, then waits for the handler and the last checkpoint, unless a handler is the caller. */
    @Override
    void close();
}
