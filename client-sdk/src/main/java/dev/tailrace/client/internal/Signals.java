package dev.tailrace.client.internal;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Ddl;
import dev.tailrace.client.Listener;
import dev.tailrace.client.SnapshotProgress;
import dev.tailrace.client.SourceStatus;
import org.jspecify.annotations.Nullable;

/** Turns the state that every batch repeats into a listener's calls when it changes. */
final class Signals {
    private final Listener listener;
    private @Nullable SourceStatus status;
    private @Nullable SnapshotProgress snapshot;
    private boolean caughtUp;

    Signals(Listener listener) {
        this.listener = listener;
    }

    Listener listener() {
        return listener;
    }

    void connected(String endpoint) throws Exception {
        caughtUp = false;
        listener.onConnected(endpoint);
    }

    void before(Batch batch) throws Exception {
        for (String table : batch.cleared()) {
            listener.onClear(table);
        }
        for (Ddl ddl : batch.ddl()) {
            listener.onDdl(ddl);
        }
    }

    /** Comes before the batch is checkpointed, since no later batch says again that the copy is consistent. */
    void snapshot(Batch batch) throws Exception {
        SnapshotProgress progress = batch.snapshot().orElse(null);
        if (progress != null && !progress.equals(snapshot)) {
            listener.onSnapshotProgress(progress);
            if (progress.phase() == SnapshotProgress.Phase.CONSISTENT) {
                listener.onSnapshotConsistent();
            }
        }
        snapshot = progress;
    }

    void after(Batch batch) throws Exception {
        SourceStatus now = batch.status();
        if (status == null
                || status.capture() != now.capture()
                || !status.problem().equals(now.problem())) {
            listener.onSourceStatus(now);
        }
        status = now;
        if (batch.caughtUp() && !caughtUp) {
            listener.onCaughtUp();
        }
        caughtUp = batch.caughtUp();
    }
}
