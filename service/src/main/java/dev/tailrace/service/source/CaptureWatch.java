package dev.tailrace.service.source;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Scan;
import dev.tailrace.v1.CaptureHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a stopped capture job from a quiet database. The scan view shows the job at work even when there is nothing to
 * capture. Without it, the only sign is the entry that the job adds to the mapping every five minutes.
 */
final class CaptureWatch {
    private static final Duration IDLE_ENTRY_INTERVAL = Duration.ofSeconds(305);

    private final Duration stallAfter;
    private Optional<Scan> scan = Optional.empty();
    private Commit head = Commit.ORIGIN;
    private @Nullable Instant watchingSince;
    private Instant lastSign = Instant.MIN;
    private Optional<Duration> lag = Optional.empty();

    CaptureWatch(Duration stallAfter) {
        this.stallAfter = stallAfter;
    }

    /** The age of the newest commit captured, or of a later scan that found nothing. Unknown without the scan view. */
    Optional<Duration> lag() {
        return lag;
    }

    /** The time is the server's. */
    CaptureHealth observe(Instant now, Commit newHead, Optional<Scan> newScan) {
        boolean failing = newScan.filter(Scan::failed).isPresent();
        if (watchingSince == null) {
            watchingSince = now;
        } else if (!newHead.equals(head)
                || (!failing && newScan.isPresent() && scan.isPresent() && !newScan.equals(scan))) {
            lastSign = now;
        }
        head = newHead;
        scan = newScan;
        Instant scanned = newScan.filter(last -> !failing).map(Scan::lastActive).orElse(Instant.MIN);
        lastSign = Collections.max(List.of(lastSign, head.committed(), scanned));
        lag = newScan.map(last -> last.emptyScans() > 0 && !failing ? lastSign : head.committed())
                .filter(through -> through.isAfter(Commit.ORIGIN.committed()))
                .map(through -> Duration.between(through, now));

        if (lastSign.isAfter(now.minus(stallAfter))) {
            return CaptureHealth.CAPTURE_HEALTH_HEALTHY;
        }
        boolean certain = newScan.isPresent()
                ? watchingSince.isBefore(now.minus(stallAfter))
                : (head.equals(Commit.ORIGIN) ? watchingSince : lastSign)
                        .isBefore(now.minus(IDLE_ENTRY_INTERVAL).minus(stallAfter));
        return certain ? CaptureHealth.CAPTURE_HEALTH_STALLED : CaptureHealth.CAPTURE_HEALTH_UNKNOWN;
    }
}
