package dev.tailrace.service.sql;

import io.smallrye.mutiny.Uni;

/** Logs in to one endpoint. */
public interface Driver {
    /** Completes on the loop that subscribes, or fails there with a {@link SqlFailure}. */
    Uni<PooledSession> connect(Traffic traffic);
}
