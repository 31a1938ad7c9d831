package dev.tailrace.client;

import java.util.List;
import java.util.Optional;

/**
 * One message of a stream. Apply its parts in this order: cleared, ddl, changes. A transaction can span batches.
 *
 * @param cleared tables whose snapshot begins: empty your copy of them
 * @param position resumes after this whole batch; absent while capture has not reached a start time
 * @param completeThrough every selected change that committed at or below this LSN has arrived
 * @param caughtUp the stream has reached the head, and any snapshot is consistent
 * @param snapshot present from the start of a snapshot through the first batch that calls it consistent
 */
public record Batch(
        List<String> cleared,
        List<Ddl> ddl,
        List<Change> changes,
        Optional<Position> position,
        Optional<Lsn> completeThrough,
        boolean caughtUp,
        Optional<SnapshotProgress> snapshot,
        SourceStatus status) {
    /** Whether there is nothing to apply. A heartbeat still moves the position. */
    public boolean isHeartbeat() {
        return changes.isEmpty() && cleared.isEmpty() && ddl.isEmpty();
    }
}
