package dev.tailrace.service.loop;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import java.time.Duration;
import java.util.function.Supplier;

/** A {@link Loop} on a Vert.x event loop. */
public final class VertxLoop implements Loop {
    private final ContextInternal context;

    public VertxLoop(Vertx vertx) {
        context = ((VertxInternal) vertx).createEventLoopContext();
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void execute(Runnable task) {
        context.runOnContext(_ -> task.run());
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
        long timer = context.setTimer(Math.max(1, delay.toMillis()), _ -> task.run());
        return () -> context.owner().cancelTimer(timer);
    }

    @Override
    public <T> Uni<T> offload(Supplier<T> work) {
        return Uni.createFrom()
                .emitter(done -> context.executeBlocking(work::get, false).onComplete(done::complete, done::fail));
    }
}
