package dev.tailrace.client.internal.rpc;

import java.time.Duration;

/** Delays that double after each failure. Chance takes off up to half, so that clients do not return in step. */
public record Backoff(Duration first, Duration longest) {
    public static final Backoff DEFAULT = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

    public Backoff {
        if (first.toMillis() <= 0 || longest.compareTo(first) < 0) {
            throw new IllegalArgumentException(
                    "Backoff needs 1 ms <= first <= longest, not %s and %s.".formatted(first, longest));
        }
    }

    Duration delay(int earlierFailures, double chance) {
        double ceiling = Math.min((double) longest.toMillis(), Math.scalb((double) first.toMillis(), earlierFailures));
        return Duration.ofMillis(Math.round(ceiling * (1 - chance / 2)));
    }
}
