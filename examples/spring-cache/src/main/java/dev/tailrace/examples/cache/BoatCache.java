package dev.tailrace.examples.cache;

import dev.tailrace.client.Change;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TailraceException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** A copy of dbo.Boat. It is lost with the process, so it keeps no checkpoint and begins each time with a snapshot. */
@Component
class BoatCache implements SmartLifecycle, Listener {
    private static final Logger LOG = LoggerFactory.getLogger(BoatCache.class);

    private final Map<Integer, Boat> boats = new ConcurrentHashMap<>();
    private final TailraceClient client;
    private final String source;
    private volatile @Nullable Subscription subscription;
    private volatile boolean ready;

    BoatCache(TailraceClient client, @Value("${tailrace.source}") String source) {
        this.client = client;
        this.source = source;
    }

    /** False until the copy is whole, and after a final error, when it would only grow stale. */
    boolean isReady() {
        return ready;
    }

    Optional<Boat> find(int id) {
        return Optional.ofNullable(boats.get(id));
    }

    private void apply(Change change) {
        Boat boat = change.row().as(Boat.class);
        if (change instanceof Delete) {
            boats.remove(boat.id());
        } else {
            boats.put(boat.id(), boat);
        }
    }

    @Override
    public void onClear(String table) {
        ready = false;
        boats.clear();
    }

    @Override
    public void onSnapshotConsistent() {
        ready = true;
    }

    @Override
    public void onFailure(TailraceException failure) {
        ready = false;
        LOG.error("The cache no longer follows its table", failure);
    }

    @Override
    public void start() {
        var request = SubscriptionRequest.of(source, Start.snapshot()).withTables("dbo.Boat");
        subscription = client.subscriber(request).listener(this).onChange(this::apply);
    }

    @Override
    public void stop() {
        Subscription running = subscription;
        subscription = null;
        if (running != null) {
            running.close();
            LOG.info("The cache has stopped following its table");
        }
    }

    @Override
    public boolean isRunning() {
        return subscription != null;
    }

    /** Lower than the web server's, so the cache stays in step until the last request has been answered. */
    @Override
    public int getPhase() {
        return 0;
    }
}
