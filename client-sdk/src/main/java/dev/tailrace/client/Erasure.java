package dev.tailrace.client;

import java.time.Instant;

/**
 * What erasing a row's history did.
 *
 * @param removedChanges from the archive
 * @param unsearchedSpans spans that were archived under another key, and may still hold the row's changes
 */
public record Erasure(long removedChanges, Instant erasedThrough, int unsearchedSpans) {}
