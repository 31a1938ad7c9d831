package dev.tailrace.service.capture;

import java.time.Instant;

/**
 * The newest row of the capture job's scan view.
 *
 * @param emptyScans how many scans in a row found nothing, or 0 if this one found something
 * @param progress grows while a long scan runs
 */
public record Scan(int session, int emptyScans, long progress, boolean failed, Instant began, Instant lastActive) {}
