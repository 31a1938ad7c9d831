package dev.tailrace.service.simulation;

import dev.tailrace.service.capture.Scan;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Scans the log at an interval. A scan takes time, and misses what commits meanwhile. */
final class CaptureJob {
    private final VirtualLoop loop;
    private final Cluster cluster;
    private Scan last = new Scan(0, 0, 0, false, Instant.EPOCH, Instant.EPOCH);

    boolean running = true;
    int intervalMillis = 100;
    int maxTransactions = 500;
    Duration idleEntryAfter = Duration.ofMinutes(5);

    CaptureJob(VirtualLoop loop, Cluster cluster) {
        this.loop = loop;
        this.cluster = cluster;
        loop.execute(this::begin);
    }

    Optional<Scan> lastScan() {
        return Optional.of(last).filter(scan -> scan.session() > 0);
    }

    private void begin() {
        if (running) {
            Instant began = loop.now();
            int found = Math.min(maxTransactions, cluster.primary().waiting());
            loop.after(intervalMillis / 2, () -> finish(began, found));
        }
        loop.after(intervalMillis, this::begin);
    }

    private void finish(Instant began, int found) {
        last = found == 0 && last.emptyScans() > 0
                ? new Scan(last.session(), last.emptyScans() + 1, 0, false, last.began(), loop.now())
                : new Scan(last.session() + 1, found == 0 ? 1 : 0, found, false, began, loop.now());
        Server primary = cluster.primary();
        if (found > 0) {
            cluster.scan(found);
        } else if (primary.waiting() == 0
                && primary.head().committed().plus(idleEntryAfter).isBefore(began)) {
            cluster.writeIdleEntry();
        }
    }
}
