package dev.tailrace.system.operations;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Session;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import io.grpc.Context;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ShowLogs.class)
class RollingRestartTest {
    private static final int ROWS_PER_TRANSACTION = 20;
    private static final int EXIT_BY_SIGTERM = 143;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Database db = open(SqlServer.shared().newDatabase());
    private final AtomicBoolean writing = new AtomicBoolean(true);

    /** Each proxy is the stable address of one replica and of its successor. */
    @Test
    void replacingBothReplicasUnderLoadLosesAndRepeatsNothing() {
        db.track("t");
        db.startCapture();
        Service.Builder replica = Service.of(new Source("shop", db)).set("quarkus.shutdown.timeout", "60s");
        List<Service> old = List.of(open(replica.start()), open(replica.start()));
        List<FaultyProxy> addresses =
                old.stream().map(FaultyProxy::new).map(this::open).toList();
        List<Collector> subscribers =
                List.of(subscribe(addresses.get(0), addresses.get(1)), subscribe(addresses.get(1), addresses.get(0)));
        CompletableFuture<Integer> written = CompletableFuture.supplyAsync(this::write);

        for (int i = 0; i < old.size(); i++) {
            Service successor = open(replica.start());
            await("the successor to be ready").until(new Http(successor)::isReady);
            subscribers.forEach(RollingRestartTest::awaitProgress);
            stop(old.get(i));
            addresses.get(i).switchTo(successor);
            subscribers.forEach(RollingRestartTest::awaitProgress);
        }
        writing.set(false);

        int rows = written.join();
        await("capture")
                .until(() -> db.value("SELECT COUNT(*) FROM cdc.dbo_t_CT").equals("" + rows));
        for (Collector subscriber : subscribers) {
            assertThat(ids(subscriber.awaitThrough(db.head()))).isEqualTo(db.recordedIds("dbo_t"));
        }
    }

    private static void stop(Service replica) {
        try (Context.CancellableContext watching = Context.current().withCancellation()) {
            watching.run(() -> {
                Iterator<Boolean> serving = GrpcHealth.watch(replica);
                assertThat(serving.next()).isTrue();
                replica.process().terminate();
                assertThat(serving.next()).isFalse();
            });
        }
        assertThat(replica.process().awaitExit()).isEqualTo(EXIT_BY_SIGTERM);
        // Streams that were not handed over would run into the shutdown's time-out, which is logged as an error.
        assertThat(replica.process().log()).doesNotContain("ERROR");
    }

    private static void awaitProgress(Collector subscriber) {
        subscriber.awaitNextBatch("with changes", batch -> !batch.changes().isEmpty());
    }

    private Collector subscribe(FaultyProxy first, FaultyProxy second) {
        TailraceClient client = open(Service.clientOf(first.endpoint(), second.endpoint()));
        return open(new Collector(client, SubscriptionRequest.of("shop", Start.earliest())));
    }

    private int write() {
        int rows = 0;
        try (Session writer = db.server().connect(db.name())) {
            while (writing.get()) {
                writer.run(
                        "INSERT t SELECT n + %d, 0".formatted(rows) + Database.numbers(ROWS_PER_TRANSACTION),
                        "WAITFOR DELAY '00:00:00.020'");
                rows += ROWS_PER_TRANSACTION;
            }
        }
        return rows;
    }

    private <T extends AutoCloseable> T open(T resource) {
        opened.push(resource);
        return resource;
    }

    @AfterEach
    void close() throws Exception {
        writing.set(false);
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
