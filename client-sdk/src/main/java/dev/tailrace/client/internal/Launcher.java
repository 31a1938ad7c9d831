package dev.tailrace.client.internal;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.internal.rpc.Feed;
import dev.tailrace.client.internal.rpc.Route;
import dev.tailrace.client.internal.rpc.Stop;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settled options of a subscription. */
record Launcher(
        DefaultClient client,
        Listener listener,
        @Nullable CheckpointStore store,
        long prefetchBytes,
        boolean failFast) {
    /** A worker makes a delivery for each of its partitions. */
    Subscription launch(Target target, Function<Stop, Delivery> deliveries) {
        if (target instanceof Target.Group group) {
            return client.start(new Worker(this, group.subscription(), deliveries));
        }
        Stop stop = new Stop();
        return launch(((Target.Stream) target).request(), stop, deliveries.apply(stop));
    }

    Run launch(SubscriptionRequest request, Stop stop, Delivery delivery) {
        return client.start(new Run(
                "tailrace-" + request.source(),
                checkpoint -> feed(request, checkpoint, stop),
                delivery,
                new Signals(listener),
                new Progress(store),
                stop));
    }

    private Feed feed(SubscriptionRequest request, Optional<Position> checkpoint, Stop stop) {
        Route route = new Route.Subscribe(
                checkpoint.map(Start::after).map(request::from).orElse(request));
        return new Feed(client.replicas(), route, prefetchBytes, failFast, stop);
    }
}
