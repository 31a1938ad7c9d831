package dev.tailrace.bench.tally;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Adds up one subscriber's events. Safe for use from many threads. */
public final class Tally {
    private final long sampleEvery;
    private final List<Long> arrivals = new ArrayList<>();
    private long events;
    private long checksum;
    private boolean live;

    Tally(long sampleEvery) {
        this.sampleEvery = sampleEvery;
    }

    /** Microseconds on a clock that all processes share. */
    public static long now() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** A row with a negative id is a marker, which only shows that the subscriber is following the source. */
    public synchronized void add(long id, long hash) {
        if (id < 0) {
            live = true;
            return;
        }
        checksum += hash;
        if (++events % sampleEvery == 0) {
            arrivals.add(now());
        }
    }

    synchronized boolean isLive() {
        return live;
    }

    synchronized long events() {
        return events;
    }

    /** Returns what has arrived, and begins again from nothing. */
    synchronized Receipt take() {
        Receipt receipt = new Receipt(new Sum(events, checksum), List.copyOf(arrivals));
        events = 0;
        checksum = 0;
        arrivals.clear();
        return receipt;
    }
}
