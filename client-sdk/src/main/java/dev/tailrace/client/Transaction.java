package dev.tailrace.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The transaction that made a change. That of a snapshot read has no id and no times, and its LSN is the point that the
 * stream had reached.
 *
 * @param lsn the commit LSN
 * @param id SQL Server's transaction id, as {@code 0x} and hex digits
 */
public record Transaction(
        Lsn lsn,
        @Nullable String id,
        @Nullable Instant beginTime,
        @Nullable Instant commitTime) {}
