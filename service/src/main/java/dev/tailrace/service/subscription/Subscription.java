package dev.tailrace.service.subscription;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CAPTURE_INTERRUPTED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_CDC_NOT_ENABLED;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.encoding.EncodedChange;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.Delivery;
import dev.tailrace.service.feed.Feed;
import dev.tailrace.service.loop.Backoff;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Key;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.segment.AnchorLost;
import dev.tailrace.service.source.Source;
import dev.tailrace.v1.Batch;
import dev.tailrace.v1.SourceStatus;
import dev.tailrace.v1.Started;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One Subscribe call. It works only while its client is ready for a message, one step at a time, and sends heartbeats
 * while a step takes long. Trouble with the database is ridden out once the stream has started. It runs on the source's
 * loop.
 */
public final class Subscription {
    private static final byte[] END = new byte[0];

    private final Source source;
    private final Loop loop;
    private final SubscribeRequest request;
    private final Grants grants;
    private final Limits limits;
    private final List<Cancellable> deadlines = new ArrayList<>();
    private final Outbox outbox;
    private final Backoff backoff = Backoff.forOutages();
    private @Nullable UniEmitter<? super byte[]> client;
    private @Nullable Feed feed;
    private @Nullable Sending sending;
    private @Nullable Throwable failure;
    private Cancellable step = () -> {};
    private Cancellable heartbeat = () -> {};
    private String problem = "";
    private volatile String caller = "";
    private long sent;
    private long lastSent;
    private boolean asRecorded;
    private boolean stepping;
    private boolean mustRecover;
    private boolean closed;

    /** A delivery of one change, whose fragments are on their way. */
    private record Sending(Delivery delivery, LargeChange change) {}

    public Subscription(Source source, SubscribeRequest request, Grants grants, Limits limits) {
        this.source = source;
        this.request = request;
        this.grants = grants;
        this.limits = limits;
        loop = source.loop();
        outbox = new Outbox(limits);
    }

    /** For a reader that keeps no copy by key, and so can take a transaction in which two rows share one. */
    public Subscription asRecorded() {
        asRecorded = true;
        return this;
    }

    /** Checks a request as a subscription would, and returns where it starts, if that is settled. */
    public static Uni<Optional<Position>> startOf(Source source, SubscribeRequest request, Grants grants) {
        return source.loop()
                .call(() -> new Opener(source, request, grants, false)
                        .open()
                        .invoke(Feed::close)
                        .map(Feed::position));
    }

    /**
     * Streams encoded {@code SubscribeResponse} messages, once. Request one at a time, and only when the transport has
     * taken the last. Any thread may subscribe; signals come on the source's loop.
     */
    public Multi<byte[]> messages() {
        return Multi.createBy()
                .repeating()
                .uni(() -> Uni.createFrom().<byte[]>emitter(ready -> loop.execute(() -> pull(ready))))
                .until(frame -> frame.length == 0)
                .onTermination()
                .invoke(() -> loop.execute(this::close));
    }

    /**
     * Fails the stream after a while. Any thread may call it.
     *
     * @param urgent whether to do so even where resuming would repeat much work, as it does for net changes and large values
     */
    void endAfter(Duration delay, boolean urgent, Supplier<TailraceException> reason) {
        loop.execute(() -> {
            if (!closed && (urgent || !request.getNetChanges())) {
                deadlines.add(loop.schedule(delay, () -> {
                    if (urgent || sending == null) {
                        failure = reason.get();
                        step.cancel();
                        drain();
                    } else {
                        endAfter(limits.heartbeat(), false, reason);
                    }
                }));
            }
        });
    }

    private void pull(UniEmitter<? super byte[]> ready) {
        client = ready;
        outbox.taken();
        drain();
    }

    private void drain() {
        UniEmitter<? super byte[]> ready = client;
        if (ready == null || closed) {
            return;
        }
        if (!outbox.isEmpty()) {
            client = null;
            lastSent = loop.nanos();
            byte[] frame = outbox.handOver();
            source.tally().sentBytes(frame.length);
            ready.complete(frame);
        } else if (failure != null) {
            ready.fail(failure);
        } else if (!stepping && feed != null && feed.isFinished()) {
            ready.complete(END);
        } else if (!stepping) {
            stepping = true;
            step = Uni.createFrom()
                    .deferred(this::step)
                    .onFailure()
                    .recoverWithUni(this::rideOut)
                    .subscribe()
                    .with(_ -> stepped(null), this::stepped);
        }
    }

    private void stepped(@Nullable Throwable fatal) {
        failure = fatal;
        stepping = false;
        loop.execute(this::drain);
    }

    private Uni<Void> step() {
        Feed from = feed;
        if (from == null) {
            return new Opener(source, request, grants, asRecorded)
                    .open()
                    .invoke(this::start)
                    .replaceWithVoid();
        }
        if (mustRecover) {
            return from.recover().invoke(() -> mustRecover = false);
        }
        int bytes = limits.batchBytes();
        if (sending != null) {
            return sendLarge(from, sending, bytes);
        }
        return from.next(bytes)
                .invoke(delivery -> {
                    List<EncodedChange> changes = delivery.changes();
                    if (changes.size() == 1 && LargeChange.isLarge(changes.get(0), bytes)) {
                        sending = new Sending(delivery, large(delivery, bytes));
                    } else {
                        send(from, delivery, changes);
                    }
                })
                .replaceWithVoid();
    }

    private void start(Feed opened) {
        feed = opened;
        outbox.add(SubscribeResponse.newBuilder()
                .setStarted(Started.newBuilder()
                        .setPosition(position(opened))
                        .setHeartbeatInterval(Messages.duration(limits.heartbeat()))));
        send(opened, Delivery.EMPTY, List.of());
        beat();
    }

    private LargeChange large(Delivery delivery, int bytes) {
        EncodedChange change = delivery.changes().get(0);
        Position.Context context = delivery.context().orElseThrow();
        if (context.task() instanceof Position.Copying copy && !change.key().equals(Key.START)) {
            // A row's own position holds its key, which is not for messages.
            context = context.with(copy.at(Key.START));
        }
        String position = PositionFormat.format(new Position(context, change.cursor()));
        return new LargeChange(source, change, bytes, limits.valueBytes(), position);
    }

    private Uni<Void> sendLarge(Feed from, Sending large, int bytes) {
        if (large.change().hasFragments()) {
            return large.change()
                    .nextFragment(bytes)
                    .invoke(fragment ->
                            outbox.add(SubscribeResponse.newBuilder().setFragment(fragment)))
                    .replaceWithVoid();
        }
        sending = null;
        send(from, large.delivery(), List.of(large.change().remainder()));
        return Steps.done();
    }

    private void send(Feed from, Delivery delivery, List<EncodedChange> changes) {
        delivery.advance().run();
        source.tally().sentChanges(caller, changes.size());
        problem = "";
        backoff.reset();
        Batch.Builder progress = Batch.newBuilder().setPosition(position(from)).setStatus(status());
        from.describe(progress);
        if (from.isFinished() && request.getEnd().hasCaughtUp()) {
            progress.setCaughtUp(true);
        }
        outbox.add(delivery, changes, progress.build());
        sent += changes.size();
    }

    private static String position(Feed feed) {
        return feed.position().map(PositionFormat::format).orElse("");
    }

    private SourceStatus status() {
        SourceStatus status = source.tailer().status();
        return problem.isEmpty() || !status.getProblem().isEmpty()
                ? status
                : status.toBuilder().setProblem(problem).build();
    }

    private Uni<Void> rideOut(Throwable trouble) {
        if (feed != null && trouble instanceof AnchorLost) {
            sending = null;
            mustRecover = true;
        } else if (feed != null && TailraceException.isOutage(trouble)) {
            problem = String.valueOf(trouble.getMessage());
        } else if (feed != null
                && trouble instanceof TailraceException known
                && known.reason() == ERROR_REASON_CDC_NOT_ENABLED) {
            throw new TailraceException(
                    ERROR_REASON_CAPTURE_INTERRUPTED, known.getMessage() + " Then start from a snapshot.", null, known);
        } else {
            return Uni.createFrom().failure(trouble);
        }
        return loop.sleep(backoff.next());
    }

    private void beat() {
        Duration half = limits.heartbeat().dividedBy(2);
        heartbeat = loop.schedule(half, () -> {
            if (client != null && stepping && loop.since(lastSent).compareTo(half) >= 0) {
                outbox.addHeartbeat(status());
                drain();
            }
            beat();
        });
    }

    void serve(String name) {
        caller = name;
    }

    /** Empty for another source, on whose loop this is called. */
    Optional<Progress> progress(Source of) {
        return of.equals(source) && feed != null
                ? Optional.of(new Progress(caller, request.getTablesList(), grants, feed.position(), sent))
                : Optional.empty();
    }

    private void close() {
        closed = true;
        step.cancel();
        heartbeat.cancel();
        deadlines.forEach(Cancellable::cancel);
        outbox.close();
        if (feed != null) {
            feed.close();
        }
    }
}
