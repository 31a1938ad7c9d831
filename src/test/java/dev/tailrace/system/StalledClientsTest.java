package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.Heap;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SystemTest;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import io.grpc.Context;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Clients that stop reading, or die, in front of a backlog of 40 MB. */
class StalledClientsTest extends SystemTest {
    private static final int ROWS = 5_000;
    private static final int STALLED = 4;

    @AutoClose
    private static final Fleet BULK = Fleet.unencrypted(2);

    @Override
    protected Fleet fleet() {
        return BULK;
    }

    @Test
    void clientsThatStopReadingCostLittleHoldNothingAndAreCleanedUp() {
        db.track("t", "id int PRIMARY KEY, filler varbinary(8000)");
        db.track("other");
        Lsn head = db.capture("INSERT t SELECT n, CAST(REPLICATE('x', 8000) AS varbinary(8000))" + numbers(ROWS));
        long before = service.heap().bytes();
        Context.CancellableContext calls = closeLater(Context.current().withCancellation());
        List<Iterator<SubscribeResponse>> stalled = new ArrayList<>();
        calls.run(() -> range(1, STALLED).forEach(client -> stalled.add(stall())));

        assertThat(drainedChanges(stall()))
                .as("a stream on the stalled ones' connection")
                .isEqualTo(ROWS);

        Heap during = service.heap();
        assertThat(during.subscriptions()).isGreaterThanOrEqualTo(STALLED);
        // That is less than one client's backlog, and includes the source's cache.
        assertThat(during.bytes() - before).isLessThan(30_000_000L);
        await("no open transaction")
                .untilAsserted(() ->
                        assertThat(db.serviceSessions("open_transaction_count")).containsOnly("0"));
        db.run("SET LOCK_TIMEOUT 30000");
        db.cleanUp("dbo_t", head);
        assertThat(drainedChanges(stalled.get(0))).isEqualTo(ROWS);
        db.disable("t", "dbo_t");

        calls.close();
        awaitNoSubscription();
    }

    @Test
    void aClientWhoseProcessIsKilledIsCleanedUp() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        awaitNoSubscription();
        Program client = cli("tail", "--from", "earliest", "--format", "json");
        client.awaitOutput("insert");
        assertThat(service.heap().subscriptions()).isOne();

        client.kill();

        awaitNoSubscription();
    }

    private Iterator<SubscribeResponse> stall() {
        SubscribeRequest.Builder request = SubscribeRequest.newBuilder().setSource(source.name());
        request.addTablesBuilder().setTable("t");
        request.getStartBuilder().setEarliest(Empty.getDefaultInstance());
        request.getEndBuilder().setCaughtUp(Empty.getDefaultInstance());
        Iterator<SubscribeResponse> stream = service.stub().subscribe(request.build());
        await("a schema").until(() -> stream.next().hasSchema());
        return stream;
    }

    private static int drainedChanges(Iterator<SubscribeResponse> stream) {
        int changes = 0;
        while (stream.hasNext()) {
            changes += stream.next().getBatch().getTransactionsList().stream()
                    .mapToInt(transaction -> transaction.getChangesCount())
                    .sum();
        }
        return changes;
    }

    private void awaitNoSubscription() {
        await("no subscription in the heap").until(() -> service.heap().subscriptions() == 0);
    }
}
