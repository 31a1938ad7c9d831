package dev.tailrace.service.subscription;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** What all subscriptions of a process share. Safe for use from many threads. */
public final class Limits {
    private static final int MIN_BATCH_BYTES = 16 * 1024;

    /** A batch may take this fraction of the room that is left. */
    private static final int SHARE = 16;

    private final Duration heartbeat;
    private final int batchBytes;
    private final long inFlightBytes;
    private final long valueBytes;
    private final AtomicLong inFlight = new AtomicLong();

    public Limits(Duration heartbeat, int batchBytes, long inFlightBytes, long valueBytes) {
        this.heartbeat = heartbeat;
        this.batchBytes = batchBytes;
        this.inFlightBytes = inFlightBytes;
        this.valueBytes = valueBytes;
    }

    Duration heartbeat() {
        return heartbeat;
    }

    long valueBytes() {
        return valueBytes;
    }

    /** Batches shrink as clients leave bytes unread, so that stalled ones fill the budget ever more slowly and block nobody. */
    int batchBytes() {
        return (int) Math.min(batchBytes, Math.max(MIN_BATCH_BYTES, (inFlightBytes - inFlight.get()) / SHARE));
    }

    void hold(long bytes) {
        inFlight.addAndGet(bytes);
    }

    /** The bytes that were made for clients and that their transports have not yet taken. */
    public long inFlight() {
        return inFlight.get();
    }
}
