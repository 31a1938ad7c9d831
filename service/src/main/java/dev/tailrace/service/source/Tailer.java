package dev.tailrace.service.source;

import dev.tailrace.service.capture.CaptureSession;
import dev.tailrace.service.capture.Commit;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Backoff;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Signal;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.SourceStatus;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Polls a source's head: often while it moves, less often when it is quiet, and only for health when nobody subscribes.
 * Now and then it also checks the catalog and the capture job.
 */
public final class Tailer {
    private static final Logger LOG = Logger.getLogger(Tailer.class);

    /** Longer than the capture job's pause between rounds, so that a busy source never counts as quiet. */
    private static final Duration ACTIVE_FOR = Duration.ofSeconds(10);

    private static final Duration LONGEST_CHECKUP = Duration.ofSeconds(10);

    private final Source source;
    private final Loop loop;
    private final Duration checkupInterval;
    private final Backoff quiet;
    private final Backoff outage = Backoff.forOutages();
    private final CaptureWatch watch;
    private final Signal changed = new Signal();
    private List<UniEmitter<? super Commit>> awaitingPoll = new ArrayList<>();
    private Commit head = Commit.ORIGIN;
    private CaptureHealth health = CaptureHealth.CAPTURE_HEALTH_UNKNOWN;
    private @Nullable Throwable problem;
    private SourceStatus status = SourceStatus.getDefaultInstance();
    private Cancellable timer = () -> {};
    private long movedAt;
    private long checkedAt;
    private boolean polling;
    private boolean stopped;

    Tailer(Source source, Loop loop, SourceOptions options) {
        this.source = source;
        this.loop = loop;
        checkupInterval =
                Collections.min(List.of(LONGEST_CHECKUP, options.stallAfter().dividedBy(4)));
        quiet = new Backoff(options.activePoll(), options.quietPoll());
        watch = new CaptureWatch(options.stallAfter());
        movedAt = loop.nanos();
        checkedAt = movedAt - checkupInterval.toNanos();
    }

    public Commit head() {
        return head;
    }

    public SourceStatus status() {
        return status;
    }

    /** How far the capture job was behind at the last check, if that is known. */
    public Optional<Duration> captureLag() {
        return watch.lag().filter(known -> problem == null);
    }

    /** Why the last poll failed, if it did. */
    public Optional<Throwable> problem() {
        return Optional.ofNullable(problem);
    }

    /** Completes when the status next changes, or the catalog has been checked. */
    public Uni<Void> nextChange() {
        return changed.next();
    }

    /** The head from a poll that begins after this call. */
    public Uni<Commit> freshHead() {
        return Uni.createFrom().emitter(waiter -> {
            awaitingPoll.add(waiter);
            poll();
        });
    }

    void stop() {
        stopped = true;
        timer.cancel();
    }

    void poll() {
        if (polling || stopped) {
            return;
        }
        polling = true;
        timer.cancel();
        List<UniEmitter<? super Commit>> waiters = awaitingPoll;
        awaitingPoll = new ArrayList<>();
        boolean checkup = problem != null || loop.since(checkedAt).compareTo(checkupInterval) >= 0;
        source.read(session -> session.head(head.after())
                        .invoke(this::adopt)
                        .call(() -> checkup ? checkUp(session) : Steps.done()))
                .subscribe()
                .with(read -> finish(null, checkup, waiters), failure -> finish(failure, checkup, waiters));
    }

    private void adopt(CaptureSession.Head read) {
        if (!read.continues()) {
            source.segments().forget();
        }
        if (!read.commit().equals(head)) {
            head = read.commit();
            movedAt = loop.nanos();
            quiet.reset();
        }
    }

    private Uni<?> checkUp(CaptureSession session) {
        checkedAt = loop.nanos();
        return source.catalog(session)
                .chain(session::lastScan)
                .chain(scan -> session.now().invoke(now -> health = watch.observe(now, head, scan)));
    }

    private void finish(@Nullable Throwable failure, boolean checkup, List<UniEmitter<? super Commit>> waiters) {
        polling = false;
        problem = failure;
        SourceStatus before = status;
        status = describe();
        report(before);
        timer = loop.schedule(awaitingPoll.isEmpty() ? pause() : Duration.ZERO, this::poll);
        if (checkup || !status.equals(before)) {
            changed.fire();
        }
        for (UniEmitter<? super Commit> waiter : waiters) {
            if (failure == null) {
                waiter.complete(head);
            } else {
                waiter.fail(failure);
            }
        }
    }

    private Duration pause() {
        if (problem != null) {
            return outage.next();
        }
        outage.reset();
        if (!source.segments().hasReaders()) {
            return checkupInterval;
        }
        if (loop.since(movedAt).compareTo(ACTIVE_FOR) < 0) {
            quiet.reset();
        }
        return quiet.next();
    }

    private SourceStatus describe() {
        SourceStatus.Builder next =
                SourceStatus.newBuilder().setCapture(problem == null ? health : CaptureHealth.CAPTURE_HEALTH_UNKNOWN);
        if (!head.equals(Commit.ORIGIN)) {
            next.setHead(Messages.point(head));
        }
        if (problem != null) {
            next.setProblem(
                    problem instanceof TailraceException
                            ? String.valueOf(problem.getMessage())
                            : "The service failed to poll the source. Its log has the details.");
        }
        return next.build();
    }

    private void report(SourceStatus before) {
        if (!status.getProblem().equals(before.getProblem())) {
            if (problem == null) {
                LOG.infof("Source '%s' can be read again.", source.name());
            } else {
                LOG.warn(status.getProblem(), problem instanceof TailraceException ? null : problem);
            }
        }
        if (status.getCapture() != before.getCapture() && status.getCapture() == CaptureHealth.CAPTURE_HEALTH_STALLED) {
            LOG.warnf(
                    "The capture job of source '%s' has stalled. Check SQL Server Agent and sys.dm_cdc_errors.",
                    source.name());
        }
    }
}
