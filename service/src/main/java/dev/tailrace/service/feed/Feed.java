package dev.tailrace.service.feed;

import dev.tailrace.service.position.Position;
import dev.tailrace.v1.Batch;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** Where a subscription's changes come from. Confined to the source's loop, and asked for one thing at a time. */
public interface Feed {
    /** Waits for something to deliver, or for a change in progress or status. The size is a target. */
    Uni<Delivery> next(int bytes);

    /** Absent until the start is settled. */
    Optional<Position> position();

    /** Adds how complete the stream is to a batch. The snapshot's last word is given only once. */
    void describe(Batch.Builder batch);

    boolean isFinished();

    /**
     * Called when the database no longer has something that was being read. Fails with the reason, or else makes ready
     * to try again.
     */
    Uni<Void> recover();

    void close();
}
