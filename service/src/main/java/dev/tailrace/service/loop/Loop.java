package dev.tailrace.service.loop;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The one thread on which a source and its subscriptions run, and its time. Their state needs no locks because every
 * {@link Uni} that they use completes there.
 */
public interface Loop {
    /** A monotonic time in nanoseconds. */
    long nanos();

    /** Runs the task later, never inside this call. Any thread may call it. */
    void execute(Runnable task);

    Cancellable schedule(Duration delay, Runnable task);

    /** Runs slow or blocking work on another thread, and completes on this one. */
    <T> Uni<T> offload(Supplier<T> work);

    default Uni<Void> sleep(Duration delay) {
        return Uni.createFrom().emitter(done -> {
            Cancellable timer = schedule(delay, () -> done.complete(null));
            done.onTermination(timer::cancel);
        });
    }

    /** Begins the work on this loop, from any thread. */
    default <T> Uni<T> call(Supplier<Uni<T>> work) {
        return Uni.createFrom()
                .emitter(result -> execute(
                        () -> Uni.createFrom().deferred(work::get).subscribe().with(result::complete, result::fail)));
    }

    default Duration since(long nanos) {
        return Duration.ofNanos(nanos() - nanos);
    }
}
