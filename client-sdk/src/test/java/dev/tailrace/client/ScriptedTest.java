package dev.tailrace.client;

import dev.tailrace.client.script.ScriptedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A scripted server, a client of it, and a handler that notes the ids of boats. */
@Timeout(60)
abstract class ScriptedTest {
    static final SubscriptionRequest RANGE =
            SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp());
    static final Listener QUIET = new QuietListener();

    final ScriptedServer server = new ScriptedServer();
    final TailraceClient client = builder(server.address()).build();
    final List<Integer> seen = new CopyOnWriteArrayList<>();

    static {
        // A JVM's first call can take most of the usual ten seconds on a loaded machine.
        Awaitility.setDefaultTimeout(Duration.ofSeconds(50));
    }

    static class QuietListener implements Listener {
        @Override
        public void onReconnect(UnavailableException cause, Duration delay) {}

        @Override
        public void onFailure(TailraceException failure) {}
    }

    static ClientBuilder builder(String... endpoints) {
        return TailraceClient.builder(endpoints).backoff(Duration.ofMillis(1), Duration.ofMillis(20));
    }

    static int id(Change change) {
        return change.row().getInt("Id");
    }

    Subscriber subscriber() {
        return client.subscriber(RANGE).listener(QUIET);
    }

    void note(Change change) {
        seen.add(id(change));
    }

    List<Change> readAll() throws InterruptedException {
        List<Change> changes = new ArrayList<>();
        subscriber().onChange(changes::add).await();
        return changes;
    }

    @AfterEach
    void stop() {
        client.close();
        server.close();
    }
}
