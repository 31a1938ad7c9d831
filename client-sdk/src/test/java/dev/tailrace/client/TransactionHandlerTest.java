package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static dev.tailrace.client.script.Script.heartbeat;
import static dev.tailrace.client.script.Script.lsn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.client.checkpoint.MemoryCheckpointStore;
import dev.tailrace.v1.ErrorReason;
import io.grpc.Status;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TransactionHandlerTest extends ScriptedTest {
    private final MemoryCheckpointStore store = new MemoryCheckpointStore();
    private final List<List<Integer>> groups = new CopyOnWriteArrayList<>();

    private Subscription start(long maxBytes) {
        return subscriber()
                .checkpoints(store)
                .onTransaction(
                        maxBytes,
                        changes -> groups.add(
                                changes.stream().map(ScriptedTest::id).toList()));
    }

    @Test
    void aTransactionArrivesWholeAcrossBatchesAndReconnects() {
        server.then(call -> call.begin().send(batch(boats(1, 1), boats(2, 2))).fail(Status.UNAVAILABLE))
                .then(call -> call.begin()
                        .send(batch(boats(2, 3)))
                        .send(heartbeat("t1.done").setCompleteThrough(lsn(2))));

        start(1000);

        await().until(() -> store.load().equals(Optional.of(new Position("t1.done"))));
        assertThat(groups).containsExactly(List.of(1), List.of(2, 3));
    }

    @Test
    void theCheckpointNeverPassesAHeldTransaction() {
        server.then(call -> call.begin().send(batch(boats(1, 1), boats(2, 2))).fail(Status.UNAVAILABLE))
                .then(call -> call.begin()
                        .send(heartbeat("t1.inside").setCompleteThrough(lsn(1)))
                        .fail(ErrorReason.ERROR_REASON_INTERNAL, "Oops."));

        assertThatThrownBy(start(1000)::await).hasMessageContaining("INTERNAL");
        assertThat(groups).containsExactly(List.of(1));
        assertThat(store.load()).contains(new Position("t1.1.1"));
    }

    @Test
    void aTransactionOverTheCapStopsTheSubscriptionBeforeIt() {
        server.then(call -> call.begin().send(batch(boats(1, 1), boats(2, 2, 3, 4, 5))));

        assertThatThrownBy(start(70)::await)
                .hasMessageStartingWith("TRANSACTION_TOO_LARGE")
                .hasMessageContaining(lsn(2));
        assertThat(groups).containsExactly(List.of(1));
        assertThat(store.load()).contains(new Position("t1.1.1"));
    }

    @Test
    void readsAreCutToTheCapAndNeverJoinATransaction() throws Exception {
        var reads = boats(1, 2, 3, 4);
        reads.getChangesBuilderList().forEach(change -> change.setOperation(dev.tailrace.v1.Operation.OPERATION_READ));
        server.then(call ->
                call.begin().send(batch(boats(1, 1), reads, boats(2, 5))).end());

        start(70).await();

        assertThat(groups).containsExactly(List.of(1), List.of(2, 3), List.of(4), List.of(5));
    }
}
