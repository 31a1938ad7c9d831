package dev.tailrace.service.source;

import java.time.Duration;

/**
 * How a source is read.
 *
 * @param activePoll the pause between polls while the head is moving
 * @param quietPoll the longest pause between polls while there are subscribers
 * @param stallAfter how long the capture job may show no sign of life
 * @param segmentBytes the size at which a segment or a snapshot's chunk is closed
 * @param maxRowsPerSecond for snapshots and catch-up together; 0 for no limit
 */
public record SourceOptions(
        Duration activePoll,
        Duration quietPoll,
        Duration stallAfter,
        long cacheBytes,
        int segmentBytes,
        int maxRowsPerSecond) {}
