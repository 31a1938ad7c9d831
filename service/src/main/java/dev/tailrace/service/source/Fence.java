package dev.tailrace.service.source;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.capture.Scan;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.Optional;

/**
 * Finds a head that is past everything committed by some moment. Capture lags the tables, so the present head is not.
 * Either of two signs will do: a captured commit from after the moment, or two scans since then that found nothing.
 */
public final class Fence {
    private final Source source;
    private Optional<Instant> moment;
    private Optional<Scan> baseline = Optional.empty();

    /** For a moment on the server's clock, which may be yet to come; or else for that of the first poll. */
    public Fence(Source source, Optional<Instant> moment) {
        this.source = source;
        this.moment = moment;
    }

    public Uni<Optional<Lsn>> poll(CaptureSession session) {
        return session.now().chain(now -> {
            Instant since = moment.orElse(now);
            moment = Optional.of(since);
            Commit head = source.tailer().head();
            if (head.committed().isAfter(since)) {
                return Steps.just(Optional.of(head.lsn()));
            }
            return now.isBefore(since) ? Steps.just(Optional.empty()) : pollScans(session, since);
        });
    }

    private Uni<Optional<Lsn>> pollScans(CaptureSession session, Instant since) {
        return session.lastScan().chain(scan -> {
            if (scan.filter(last -> provesIdle(last, since)).isPresent()) {
                return session.head(Cursor.ORIGIN)
                        .map(head -> Optional.of(head.commit().lsn()));
            }
            if (baseline.map(Scan::session).equals(scan.map(Scan::session))) {
                return Steps.just(Optional.empty());
            }
            baseline = scan;
            return Steps.just(Optional.empty());
        });
    }

    /** The first of two scans may have been under way at the moment, and missed its commits. */
    private boolean provesIdle(Scan scan, Instant since) {
        int earlier = baseline.filter(first -> first.session() == scan.session())
                .map(Scan::emptyScans)
                .orElse(scan.emptyScans());
        return !scan.failed()
                && scan.emptyScans() > 0
                && (scan.began().isAfter(since) || scan.emptyScans() - earlier >= 2);
    }
}
