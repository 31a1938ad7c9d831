package dev.tailrace.testing;

/** What a stream promises. */
public enum Guarantee {
    /** Commit order across tables, and statement order inside a transaction. */
    ORDERED,
    /** Every selected change after the start. */
    COMPLETE,
    /** No change twice. */
    UNIQUE,
    /** A new call goes on exactly where the last one stopped. */
    RESUMABLE,
    /** Nothing arrives at or below an LSN that was called complete. */
    TRUTHFUL_PROGRESS,
    /** The values are those that were written, and a copy equals its table. */
    EXACT
}
