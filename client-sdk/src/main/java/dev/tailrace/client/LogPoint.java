package dev.tailrace.client;

import java.time.Instant;

/** A committed LSN and its time. */
public record LogPoint(Lsn lsn, Instant time) {}
