package dev.tailrace.client;

import java.util.Optional;

/** Keeps the position of one subscription across restarts. One thread calls it at a time. */
public interface CheckpointStore {
    /** Returns the position saved last. It overrides the request's start. */
    Optional<Position> load() throws Exception;

    /** Replaces the position, wholly or not at all. Throwing ends the subscription. */
    void save(Position position) throws Exception;
}
