package dev.tailrace.service.subscription;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_HANDOVER;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TOKEN_EXPIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TOO_MANY_SUBSCRIBERS;

import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.source.Source;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Admits a replica's streams, and ends each when its time is up. Safe for use from many threads. */
public final class Streams {
    private final int maxStreams;
    private final Duration maxAge;
    private final Set<Subscription> open = ConcurrentHashMap.newKeySet();
    private boolean stopping;

    public Streams(int maxStreams, Duration maxAge) {
        this.maxStreams = maxStreams;
        this.maxAge = maxAge;
    }

    /** Returns the subscription's messages. Its age limit is jittered, so that clients do not all move at once. */
    public Multi<byte[]> serve(Subscription subscription, String caller, Optional<Instant> tokenExpires) {
        return Multi.createFrom().deferred(() -> {
            subscription.serve(caller);
            admit(subscription);
            Duration age = Duration.ofMillis(
                    ThreadLocalRandom.current().nextLong(maxAge.toMillis() / 2, maxAge.toMillis() + 1));
            Optional<Duration> token = tokenExpires.map(time -> Duration.between(Instant.now(), time));
            subscription.endAfter(age, false, () -> handover("The stream has reached its maximum age"));
            token.ifPresent(left -> subscription.endAfter(left, true, Streams::expired));
            return subscription.messages().onTermination().invoke(() -> open.remove(subscription));
        });
    }

    private synchronized void admit(Subscription subscription) {
        if (stopping) {
            throw handover("This replica is stopping");
        }
        if (open.size() >= maxStreams) {
            throw new TailraceException(
                    ERROR_REASON_TOO_MANY_SUBSCRIBERS,
                    "This replica has its limit of " + maxStreams
                            + " subscribers. Add a replica, or raise tailrace.max-subscribers.");
        }
        open.add(subscription);
    }

    /** Tells every client to resume elsewhere, and admits no more. */
    public synchronized void handOver() {
        stopping = true;
        open.forEach(each -> each.endAfter(Duration.ZERO, true, () -> handover("This replica is stopping")));
    }

    public int count() {
        return open.size();
    }

    /** How far each of a source's streams has got. To be called on the source's loop. */
    public List<Progress> progress(Source source) {
        return open.stream().flatMap(each -> each.progress(source).stream()).toList();
    }

    /** The same streams, as an administrator needs them. */
    public List<Follower> followers(Source source) {
        return progress(source).stream().map(Progress::asFollower).toList();
    }

    /** For a long answer that is not a subscription. */
    public static void requireUnexpired(Optional<Instant> tokenExpires) {
        if (tokenExpires.filter(Instant.now()::isAfter).isPresent()) {
            throw expired();
        }
    }

    private static TailraceException expired() {
        return new TailraceException(ERROR_REASON_TOKEN_EXPIRED, "The token has expired. Resume with a fresh one.");
    }

    private static TailraceException handover(String why) {
        return new TailraceException(ERROR_REASON_HANDOVER, why + ". Resume from your position.");
    }
}
