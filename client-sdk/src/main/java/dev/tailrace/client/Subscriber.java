package dev.tailrace.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;

/** Sets up a subscription. Choose the options, then start it with one of the {@code on} methods. Not thread-safe. */
public interface Subscriber {
    Subscriber listener(Listener listener);

    /** Resumes from the store's position if it has one, and saves the position of finished work after every batch. */
    Subscriber checkpoints(CheckpointStore store);

    /** Bounds what is fetched ahead of the handler, give or take one message. The default is 8 MiB. */
    Subscriber prefetchBytes(long bytes);

    /** Fails if no endpoint accepts the first call, instead of waiting for one. Later failures are still retried. */
    Subscriber failFast();

    /** Calls a handler that throws again with the same item, after a pause, up to this many calls in all. */
    Subscriber retry(int attempts, Duration pause);

    /** Hands over a change whose last attempt failed, and goes on. Only for {@link #onChange}. */
    Subscriber deadLetters(DeadLetters deadLetters);

    /** Starts, with one call for each change. */
    Subscription onChange(Handler<Change> handler);

    /** Starts, with one call for each batch, heartbeats included. */
    Subscription onBatch(Handler<Batch> handler);

    /**
     * Starts, with one call for the selected changes of each transaction, and for each run of snapshot reads.
     *
     * @param maxBytes a transaction whose encoded changes are larger ends the subscription with the reason {@code
     *     TRANSACTION_TOO_LARGE}
     */
    Subscription onTransaction(long maxBytes, Handler<List<Change>> handler);

    /**
     * Returns a publisher that starts a subscription for each of its subscribers. It cannot know when their work is
     * finished, so it takes no checkpoint store: save {@link Change#position} yourself.
     */
    Flow.Publisher<Change> changes();

    /** As {@link #changes}, but of batches, heartbeats included. */
    Flow.Publisher<Batch> batches();
}
