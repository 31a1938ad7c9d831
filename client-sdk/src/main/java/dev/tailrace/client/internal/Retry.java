package dev.tailrace.client.internal;

import dev.tailrace.client.Change;
import dev.tailrace.client.DeadLetters;
import dev.tailrace.client.Handler;
import dev.tailrace.client.internal.rpc.Stop;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What to do about a handler that throws, if the user asked for anything. */
record Retry(int attempts, Duration pause) {
    static final Retry NEVER = new Retry(1, Duration.ZERO);

    Retry {
        if (attempts < 1 || pause.isNegative()) {
            throw new IllegalArgumentException("Retry needs at least one attempt and no negative pause.");
        }
    }

    <T> Handler<T> around(Handler<T> handler, Stop stop) {
        return item -> {
            for (int attempt = 1; attempt < attempts; attempt++) {
                try {
                    handler.handle(item);
                    return;
                } catch (InterruptedException e) {
                    throw e;
                } catch (Exception e) {
                    stop.sleep(pause);
                }
            }
            handler.handle(item);
        };
    }

    static Handler<Change> orDeadLetter(Handler<Change> handler, @Nullable DeadLetters deadLetters) {
        if (deadLetters == null) {
            return handler;
        }
        return change -> {
            try {
                handler.handle(change);
            } catch (InterruptedException | Stop.Stopped notTheChangesFault) {
                throw notTheChangesFault;
            } catch (Exception e) {
                deadLetters.accept(change, e);
            }
        };
    }
}
