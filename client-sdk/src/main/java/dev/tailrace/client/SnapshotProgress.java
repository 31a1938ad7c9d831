package dev.tailrace.client;

/**
 * How far a snapshot has come.
 *
 * @param rowsDone rows read from the tables so far, before any predicate
 * @param estimatedRows from the tables' statistics
 */
public record SnapshotProgress(Phase phase, long rowsDone, long estimatedRows) {
    /** The stages of a snapshot, in order. */
    public enum Phase {
        COPYING,
        /** Every row was sent, but some may be ahead of the stream, because capture lags the tables. */
        COPIED,
        /** The copy equals the tables as of the stream's position. */
        CONSISTENT
    }
}
