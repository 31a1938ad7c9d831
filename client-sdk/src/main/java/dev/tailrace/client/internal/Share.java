package dev.tailrace.client.internal;

import dev.tailrace.client.ConflictException;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Position;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.decode.Messages;
import dev.tailrace.client.internal.rpc.Feed;
import dev.tailrace.client.internal.rpc.Route;
import dev.tailrace.client.internal.rpc.Stop;
import dev.tailrace.v1.Lease;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** One partition under one lease. It streams on a thread of its own; the worker's thread calls everything else. */
final class Share extends Run {
    private final Lease lease;
    private final Listener listener;
    private final Stop stop;

    private boolean started;
    private boolean lost;
    private Optional<Position> acknowledged;
    private volatile boolean over;

    Share(Launcher launcher, String subscription, Lease lease, Function<Stop, Delivery> deliveries) {
        this(
                launcher,
                subscription,
                lease,
                users(() -> launcher.listener().forPartition(lease.getPartition())),
                deliveries,
                new Stop());
    }

    private Share(
            Launcher launcher,
            String subscription,
            Lease lease,
            Listener listener,
            Function<Stop, Delivery> deliveries,
            Stop stop) {
        super(
                "tailrace-" + subscription + "-" + lease.getPartition(),
                none -> new Feed(
                        launcher.client().replicas(),
                        new Route.Leased(lease.getRequest()),
                        launcher.prefetchBytes(),
                        false,
                        stop),
                deliveries.apply(stop),
                new Signals(listener),
                new Progress(null),
                stop);
        this.lease = lease;
        this.listener = listener;
        this.stop = stop;
        acknowledged = Messages.position(lease.getRequest().getStart().getPosition());
    }

    int partition() {
        return lease.getPartition();
    }

    long token() {
        return lease.getToken();
    }

    /** Starts the stream, unless that was done. */
    void begin(Consumer<TailraceException> failures, Runnable afterwards) {
        if (!started) {
            started = true;
            whenOver((reachedEnd, failure) -> {
                if (failure instanceof TailraceException cause) {
                    failures.accept(cause);
                }
                over = true;
                afterwards.run();
            });
            start();
        }
    }

    @Override
    boolean follow() throws InterruptedException {
        tell(() -> listener.onAssigned(partition()));
        try {
            return super.follow();
        } finally {
            tell(() -> listener.onReleased(partition()));
        }
    }

    /** The worker reports it, once, when all of its partitions have stopped. */
    @Override
    void report(TailraceException failure) {}

    /** No handler call begins after this reading of {@link System#nanoTime}. */
    void renew(long until) {
        stop.requestAt(until);
    }

    /** Stops at the end of the present handler call. What was finished is still to be acknowledged. */
    void surrender() {
        cancel();
        if (!started) {
            started = true;
            over = true;
        }
    }

    void lose() {
        lost = true;
        surrender();
    }

    boolean isLost() {
        return lost;
    }

    /** Once true, the position is final. */
    boolean isOver() {
        return over;
    }

    /** Hands the position of finished work to the service, if it has moved. */
    void acknowledge(Consumer<Position> service) {
        Optional<Position> finished = position();
        if (lost || finished.isEmpty() || finished.equals(acknowledged)) {
            return;
        }
        try {
            service.accept(finished.get());
            acknowledged = finished;
        } catch (ConflictException passedOn) {
            lose();
        }
    }
}
