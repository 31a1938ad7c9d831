package dev.tailrace.client;

import java.util.Optional;

/**
 * How a source is doing.
 *
 * @param head the newest captured LSN; absent until capture first runs
 * @param problem why the service cannot read the source at present; empty when all is well
 */
public record SourceStatus(Optional<LogPoint> head, Capture capture, String problem) {
    /** Whether SQL Server's capture job is running. */
    public enum Capture {
        HEALTHY,
        /** Changes may be waiting in the transaction log. None is lost. */
        STALLED,
        /** A quiet database cannot yet be told from a stopped job. */
        UNKNOWN
    }
}
