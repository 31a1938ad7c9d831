package dev.tailrace.service.simulation;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.source.SourceOptions;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.SubscribeRequest;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One process of the service. */
final class Replica {
    static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Logger LOG = Logger.getLogger("dev.tailrace.service.source");

    static {
        // Outages are everyday events here.
        LOG.setLevel(Level.OFF);
    }

    final Link link;
    final Limits limits;
    final Source source;
    Grants grants = Grants.ALL;

    Replica(Link link, SourceOptions options, int batchBytes) {
        this.link = link;
        limits = new Limits(HEARTBEAT, batchBytes, 1 << 26, 1 << 20);
        source = new Source("shop", link.loop, link, options);
        source.start();
    }

    Call subscribe(SubscribeRequest request, Call.Listener listener) {
        Call call = new Call(link.loop, listener);
        new Subscription(source, request, grants, limits).messages().subscribe(call);
        return call;
    }
}
