package dev.tailrace.client.internal;

import dev.tailrace.client.Position;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.internal.decode.Event;
import dev.tailrace.client.internal.rpc.Feed;
import dev.tailrace.client.internal.rpc.Stop;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A subscription's thread: it takes events from the feed, calls the user's code, and then records progress. */
class Run extends Task {
    private final Function<Optional<Position>, Feed> feeds;
    private final Delivery delivery;
    private final Signals signals;
    private final Progress progress;
    private final Stop stop;

    private volatile @Nullable Feed feed;

    Run(
            String name,
            Function<Optional<Position>, Feed> feeds,
            Delivery delivery,
            Signals signals,
            Progress progress,
            Stop stop) {
        super(name);
        this.feeds = feeds;
        this.delivery = delivery;
        this.signals = signals;
        this.progress = progress;
        this.stop = stop;
    }

    @Override
    public Optional<Position> position() {
        return progress.reached();
    }

    @Override
    public void cancel() {
        stop.request();
        Feed current = feed;
        if (current != null) {
            current.close();
        }
    }

    @Override
    boolean follow() throws InterruptedException {
        boolean reachedEnd = false;
        try (Feed events = feeds.apply(users(progress::load))) {
            feed = events;
            while (!reachedEnd) {
                Event event = events.next();
                reachedEnd = !users(() -> handle(event));
            }
        } catch (Stop.Stopped cancelled) {
            // Not a failure: what was finished is saved below.
        } catch (TailraceException failure) {
            try {
                progress.save();
            } catch (Exception e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        tell(progress::save);
        return reachedEnd;
    }

    private boolean handle(Event event) throws Exception {
        stop.check();
        if (event instanceof Event.Data data) {
            signals.before(data.batch());
            delivery.deliver(data.batch(), progress);
            signals.snapshot(data.batch());
            pass(data.batch().position());
            signals.after(data.batch());
        } else if (event instanceof Event.Began began) {
            pass(began.position());
            signals.connected(began.endpoint());
        } else if (event instanceof Event.Schema schema) {
            signals.listener().onSchema(schema.schema());
        } else if (event instanceof Event.Interrupted interrupted) {
            signals.listener().onReconnect(interrupted.cause(), interrupted.delay());
        } else {
            delivery.finish(progress);
            return false;
        }
        return true;
    }

    private void pass(Optional<Position> position) throws Exception {
        if (!delivery.isHolding()) {
            position.ifPresent(progress::reach);
        }
        progress.save();
    }

    @Override
    void report(TailraceException failure) {
        signals.listener().onFailure(failure);
    }
}
