package dev.tailrace.service.feed;

import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.position.Lsn;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where a subscription ends. An end in time turns into one at an LSN as soon as the log shows which. */
public final class Ending {
    private Lsn last = Lsn.MAX;
    private Optional<Instant> time = Optional.empty();

    /** The last LSN to deliver, or {@link Lsn#MAX} while none is known. */
    public Lsn last() {
        return last;
    }

    /** The end time, while its LSN is not known. */
    public Optional<Instant> pendingTime() {
        return time;
    }

    public void at(Lsn lsn) {
        last = last.isAfter(lsn) ? lsn : last;
    }

    public void before(Instant instant) {
        time = Optional.of(instant);
    }

    /** Settles an end time on the first of the commits that is not before it. */
    public void observe(List<Commit> commits) {
        time.flatMap(end -> commits.stream()
                        .filter(commit -> !commit.committed().isBefore(end))
                        .findFirst())
                .ifPresent(commit -> {
                    at(commit.lsn().previous());
                    time = Optional.empty();
                });
    }
}
