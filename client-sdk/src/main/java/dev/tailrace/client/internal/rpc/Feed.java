package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.Position;
import dev.tailrace.client.UnavailableException;
import dev.tailrace.client.internal.decode.Event;
import dev.tailrace.client.internal.decode.StreamDecoder;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken stream, made of as many calls as it takes. Each call resumes after the last batch that was handed out,
 * so whatever a broken call had sent beyond that, such as fragments, is dropped with it. One thread reads a feed.
 */
public final class Feed implements AutoCloseable {
    private static final int MISSED_HEARTBEATS = 3;
    private static final int MAX_DOUBLINGS = 3;

    private final Replicas replicas;
    private final Route route;
    private final long prefetchBytes;
    private final Stop stop;

    /** Failures left before giving up, until a call has begun. */
    private long triesLeft;

    /** Calls that fell silent since the last change. Each doubles the patience, or a slow link might never deliver. */
    private int silences;

    private int endpoint;
    private int failuresInARow;
    private Duration delay = Duration.ZERO;
    private @Nullable Position resume;
    private volatile @Nullable Attempt attempt;

    private final class Attempt {
        final String name = replicas.endpoints().get(endpoint).name();
        final StreamDecoder decoder = new StreamDecoder(name);
        final Call call = new Call(
                replicas.endpoints().get(endpoint).open(), route.method(), route.request(resume), prefetchBytes, stop);
        Duration patience = replicas.timeout();
        boolean began;
    }

    public Feed(Replicas replicas, Route route, long prefetchBytes, boolean failFast, Stop stop) {
        this.replicas = replicas;
        this.route = route;
        this.prefetchBytes = prefetchBytes;
        this.stop = stop;
        triesLeft = failFast ? replicas.endpoints().size() : Long.MAX_VALUE;
    }

    /**
     * Waits for the next event.
     *
     * @throws TailraceException on a final error
     */
    public Event next() throws InterruptedException {
        try {
            Attempt current = attempt;
            if (current == null) {
                stop.sleep(delay);
                current = new Attempt();
                attempt = current;
            }
            return read(current);
        } catch (UnavailableException e) {
            stop.check();
            close();
            attempt = null;
            if (--triesLeft == 0) {
                throw e;
            }
            // Replicas that all say so, with no batch in between, are in trouble and get the usual delay.
            boolean planned = Failures.isPlanned(e)
                    && failuresInARow < replicas.endpoints().size();
            delay = planned ? Duration.ZERO : replicas.delay(failuresInARow);
            failuresInARow++;
            endpoint = (endpoint + 1) % replicas.endpoints().size();
            return planned ? next() : new Event.Interrupted(e, delay);
        }
    }

    /** Cancels the current call. Any thread may do so, after requesting the stop. */
    @Override
    public void close() {
        Attempt current = attempt;
        if (current != null) {
            current.call.close();
        }
    }

    private Event read(Attempt current) throws InterruptedException {
        try {
            for (byte[] message = current.call.take(current.patience);
                    message != null;
                    message = current.call.take(current.patience)) {
                Optional<Event> event = current.decoder.decode(message);
                if (event.isPresent()) {
                    note(event.get(), current);
                    return event.get();
                }
            }
            if (route.isBounded() && current.began) {
                return new Event.Ended();
            }
            throw Status.UNAVAILABLE.withDescription("the call ended early").asRuntimeException();
        } catch (StatusRuntimeException e) {
            if (current.began && e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
                silences++;
            }
            throw Failures.of(e, current.name, current.began);
        }
    }

    private void note(Event event, Attempt current) {
        if (event instanceof Event.Began began) {
            triesLeft = Long.MAX_VALUE;
            current.began = true;
            if (!began.heartbeatInterval().isZero()) {
                current.patience = began.heartbeatInterval()
                        .multipliedBy((long) MISSED_HEARTBEATS << Math.min(silences, MAX_DOUBLINGS));
            }
            began.position().ifPresent(position -> resume = position);
        } else if (event instanceof Event.Data data) {
            failuresInARow = 0;
            silences = data.batch().isHeartbeat() ? silences : 0;
            data.batch().position().ifPresent(position -> resume = position);
        }
    }
}
