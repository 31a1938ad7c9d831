package dev.tailrace.client.mutiny;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Subscriber;
import io.smallrye.mutiny.Multi;

/** The publishers of a {@link Subscriber} as {@code Multi}s. Demand reaches the service, and cancelling cancels the call. */
public final class Multis {
    private Multis() {}

    public static Multi<Change> changes(Subscriber subscriber) {
        return Multi.createFrom().publisher(subscriber.changes());
    }

    public static Multi<Batch> batches(Subscriber subscriber) {
        return Multi.createFrom().publisher(subscriber.batches());
    }
}
