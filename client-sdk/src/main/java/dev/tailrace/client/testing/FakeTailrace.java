package dev.tailrace.client.testing;

import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.internal.DefaultClient;
import dev.tailrace.client.internal.fake.FakeLog;
import dev.tailrace.client.internal.fake.FakeService;
import dev.tailrace.client.internal.rpc.Backoff;
import java.time.Duration;
import java.util.List;

/**
 * An in-process service whose changes a test writes, read through the real SDK. It opens no socket.
 *
 * <pre>{@code
 * try (FakeTailrace fake = new FakeTailrace()) {
 *     fake.table("dbo.Boat", Boat.class, "id").insert(new Boat(1, "Tern"));
 *     var request = SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp());
 *     fake.client().subscribe(request, handler).await();
 * }
 * }</pre>
 *
 * <p>It answers to any source name, and selects tables by name. It starts at earliest, now or a position, takes snapshot
 * to mean earliest, and ends at caught-up. It refuses everything else, filters and look-ups included.
 */
public final class FakeTailrace implements AutoCloseable {
    private final FakeLog log = new FakeLog();
    private final FakeService service = new FakeService(log);
    private final TailraceClient client = new DefaultClient(List.of(service), Duration.ofSeconds(30), Backoff.DEFAULT);

    public TailraceClient client() {
        return client;
    }

    /** Adds a table, such as {@code dbo.Boat}, with a column for each component of the record. */
    public <R extends Record> FakeTable<R> table(String name, Class<R> type, String... keyColumns) {
        return new FakeTable<>(log, log.define(name, type, List.of(keyColumns)));
    }

    /** Commits together the changes that the code makes. Any other change is a transaction of its own. */
    public void transaction(Runnable changes) {
        log.transaction(changes);
    }

    /** Ends the current calls with a reason: {@code POSITION_EXPIRED} is final, {@code SOURCE_UNAVAILABLE} is retried. */
    public void fail(String reason, String message) {
        service.fail(reason, message);
    }

    @Override
    public void close() {
        client.close();
        service.close();
    }
}
