package dev.tailrace.service.loop;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Growing pauses between attempts. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration next;

    public Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    /** The pauses for trouble with a database. */
    public static Backoff forOutages() {
        return new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
    }

    public Duration next() {
        Duration pause = next;
        next = Collections.min(List.of(next.multipliedBy(2), longest));
        return pause;
    }

    public void reset() {
        next = first;
    }
}
