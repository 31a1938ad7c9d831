package dev.tailrace.client.internal;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Handler;
import dev.tailrace.client.internal.rpc.Stop;

/** Hands the changes of batches to a handler, in the unit that it wants. */
@FunctionalInterface
interface Delivery {
    /** Handles a batch. If it stops part of the way, it first moves the progress over what was finished. */
    void deliver(Batch batch, Progress progress) throws Exception;

    /** Whether changes were received and not yet handled, so that the stream's position is not the handler's. */
    default boolean isHolding() {
        return false;
    }

    /** The stream has reached its end, so nothing more is coming for what is held. */
    default void finish(Progress progress) throws Exception {}

    static Delivery ofBatches(Handler<Batch> handler, Stop stop) {
        return (batch, progress) -> {
            stop.check();
            handler.handle(batch);
        };
    }

    static Delivery ofChanges(Handler<Change> handler, Stop stop) {
        return (batch, progress) -> {
            Change finished = null;
            try {
                for (Change change : batch.changes()) {
                    stop.check();
                    handler.handle(change);
                    finished = change;
                }
            } finally {
                if (finished != null) {
                    progress.reach(finished.position());
                }
            }
        };
    }
}
