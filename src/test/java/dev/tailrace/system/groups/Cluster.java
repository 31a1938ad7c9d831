package dev.tailrace.system.groups;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.Wait;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import java.util.concurrent.CompletableFuture;

/** Two replicas with one source, whose capture job runs, and one state database, which they have yet to touch. */
final class Cluster implements AutoCloseable {
    static final String SOURCE = "shop";

    final Database db = SqlServer.shared().newDatabase();
    final Database state = SqlServer.shared().newDatabaseWithoutCdc();
    final Service first;
    final Service second;

    Cluster() {
        Service.Builder builder =
                Service.of(new Source(SOURCE, db)).state(state).set("tailrace.lease-duration", "6s");
        CompletableFuture<Service> starting = CompletableFuture.supplyAsync(builder::start);
        db.track("unused");
        db.startCapture();
        second = builder.start();
        first = starting.join();
    }

    /** The plain stub, as a client in another language would use it. */
    NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub stub(Service replica) {
        return NamedSubscriptionServiceGrpc.newBlockingStub(replica.stub().getChannel())
                .withDeadlineAfter(Wait.PATIENCE);
    }

    @Override
    public void close() {
        first.close();
        second.close();
        state.close();
        db.close();
    }
}
