package dev.tailrace.service.loop;

import io.smallrye.mutiny.Uni;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Runs asynchronous jobs one at a time, in order of arrival. Confined to one {@link Loop}. */
public final class Lane {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private boolean busy;
    private boolean draining;

    /** A job that is cancelled while it waits is skipped. One that has begun runs to its end. */
    public <T> Uni<T> run(Supplier<Uni<T>> job) {
        return Uni.createFrom().emitter(result -> {
            AtomicBoolean wanted = new AtomicBoolean(true);
            result.onTermination(() -> wanted.set(false));
            waiting.add(() -> {
                if (wanted.get()) {
                    busy = true;
                    Uni.createFrom()
                            .deferred(job::get)
                            .subscribe()
                            .with(
                                    item -> finish(() -> result.complete(item)),
                                    failure -> finish(() -> result.fail(failure)));
                }
            });
            drain();
        });
    }

    public boolean isIdle() {
        return !busy && waiting.isEmpty();
    }

    private void finish(Runnable report) {
        busy = false;
        report.run();
        drain();
    }

    /** A loop rather than recursion, since a thousand jobs in a row may each finish at once. */
    private void drain() {
        if (draining) {
            return;
        }
        draining = true;
        while (!busy && !waiting.isEmpty()) {
            waiting.remove().run();
        }
        draining = false;
    }
}
