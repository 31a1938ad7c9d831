package dev.tailrace.system.groups;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.protobuf.Empty;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.Wait;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.DeleteSubscriptionRequest;
import dev.tailrace.v1.End;
import dev.tailrace.v1.JoinRequest;
import dev.tailrace.v1.Lease;
import dev.tailrace.v1.ListSubscriptionsRequest;
import dev.tailrace.v1.NamedSubscription;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub;
import dev.tailrace.v1.ResetSubscriptionRequest;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TableSelection;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that overtake each other. No lease runs out here, and one replica's state database can be kept waiting. */
@ExtendWith(ShowLogs.class)
class LeaseRacesTest {
    /** Both tables cover it, so a position there says which of them its reader was granted. */
    private static Start start;

    private static Database db;
    private static Database state;
    private static FaultyProxy network;
    private static Service prompt;
    private static Service slow;

    @BeforeAll
    static void start() {
        db = SqlServer.shared().newDatabase();
        state = SqlServer.shared().newDatabaseWithoutCdc();
        db.track("boats");
        db.track("wages");
        start = Start.newBuilder()
                .setAfterLsn(db.capture("INSERT wages VALUES (1, 0)").text())
                .build();
        db.capture("INSERT boats VALUES (1, 0)");
        network = new FaultyProxy(SqlServer.shared());
        Service.Builder settings =
                Service.of(new Source("shop", db)).state(state).set("tailrace.lease-duration", "1h");
        Map.of("yard", "boats", "payroll", "wages", "chief", "*").forEach((caller, tables) -> {
            String prefix = "tailrace.access.callers." + caller;
            settings.set(prefix + ".api-key", key(caller))
                    .set(prefix + ".grants.own.source", "shop")
                    .set(prefix + ".grants.own.tables", tables);
        });
        settings.set("tailrace.access.callers.chief.admin", "shop")
                .set("tailrace.access.callers.operator.api-key", key("operator"))
                .set("tailrace.access.callers.operator.admin", "shop");
        prompt = settings.start();
        slow = settings.set("tailrace.state.url", Source.url(FaultyProxy.HOST, network.port(), state.name()))
                .start();
    }

    @AfterAll
    static void stop() {
        prompt.close();
        slow.close();
        network.close();
        state.close();
        db.close();
    }

    @Test
    void aJoinThatArrivesLateFreesNoLeaseThatALaterOneWasGiven() {
        create("yard", "late", "boats");
        Lease lease = join("late", "a", 2).get(0);

        assertThat(join("late", "a", 1)).isEmpty();

        assertThat(join("late", "b", 1)).isEmpty();
        assertThat(join("late", "a", 3, lease)).extracting(Lease::getToken).containsExactly(lease.getToken());
    }

    @Test
    void aLeaseWhoseAnswerWasLostIsFreedByTheNextJoin() {
        create("yard", "lost", "boats");
        assertThat(join("lost", "a", 1)).hasSize(1);

        assertThat(join("lost", "a", 2)).singleElement().matches(Lease::hasRequest);
    }

    @Test
    void aResetPartitionWaitsUntilItsWorkerNoLongerNamesTheOldLease() {
        create("yard", "heard", "boats");
        Lease old = join("heard", "z", 1).get(0);
        reset(prompt, "yard", "heard");

        assertThat(join("heard", "z", 2, old)).isEmpty();
        assertThat(join("heard", "a", 1)).isEmpty();

        assertThat(join("heard", "z", 3)).isEmpty();
        assertThat(join("heard", "a", 2)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"reset", "delete", "join"})
    void aCallNeverActsOnAnotherOwnersSubscriptionThatHasTakenTheName(String name) {
        create("yard", name, "boats");
        // With its connection open and its statements prepared, the replica's next answer is the subscription.
        reset(slow, "yard", name);
        int faults = network.faults();
        network.holdAfter(1);
        CompletableFuture<Object> call = CompletableFuture.supplyAsync(
                () -> switch (name) {
                    case "reset" -> reset(slow, "yard", name);
                    case "delete" -> delete(slow, name);
                    default ->
                        as(slow, "yard")
                                .join(JoinRequest.newBuilder()
                                        .setName(name)
                                        .setWorker("a")
                                        .build());
                },
                work -> new Thread(work).start());
        String position;
        try {
            await("the answer to be held").until(() -> network.faults() > faults);
            delete(prompt, name);
            position = create("payroll", name, "wages").getPartitions(0).getPosition();
        } finally {
            network.heal();
        }

        assertThatThrownBy(call::join).hasMessageFindingMatch("PERMISSION_DENIED|NOT_FOUND");
        assertThat(as(prompt, "payroll")
                        .listSubscriptions(ListSubscriptionsRequest.getDefaultInstance())
                        .getSubscriptionsList())
                .filteredOn(each -> each.getName().equals(name))
                .extracting(each -> each.getPartitions(0).getPosition())
                .containsExactly(position);
    }

    @ParameterizedTest
    @ValueSource(strings = {"chief", "operator"})
    void workersCanResumeFromAnAdministratorsResetWhateverThatOneMayRead(String administrator) {
        create("yard", administrator, "*");

        reset(prompt, administrator, administrator);

        SubscribeRequest stream = join(administrator, "a", 1).get(0).getRequest().toBuilder()
                .setEnd(End.newBuilder().setCaughtUp(Empty.getDefaultInstance()))
                .build();
        assertThat(Lists.newArrayList(
                        prompt.stub().withInterceptors(credentials("yard")).subscribe(stream)))
                .flatMap(response -> response.getBatch().getTransactionsList())
                .hasSize(1);
    }

    private static NamedSubscription create(String caller, String name, String table) {
        return as(prompt, caller)
                .createSubscription(CreateSubscriptionRequest.newBuilder()
                        .setName(name)
                        .setSource("shop")
                        .addTables(TableSelection.newBuilder().setTable(table))
                        .setStart(start)
                        .build())
                .getSubscription();
    }

    private static Object reset(Service replica, String caller, String name) {
        return as(replica, caller)
                .resetSubscription(ResetSubscriptionRequest.newBuilder()
                        .setName(name)
                        .setStart(start)
                        .build());
    }

    private static Object delete(Service replica, String name) {
        return as(replica, "yard")
                .deleteSubscription(
                        DeleteSubscriptionRequest.newBuilder().setName(name).build());
    }

    private static List<Lease> join(String name, String worker, long sequence, Lease... held) {
        return as(prompt, "yard")
                .join(JoinRequest.newBuilder()
                        .setName(name)
                        .setWorker(worker)
                        .setSequence(sequence)
                        .addAllHeld(Arrays.stream(held).map(Lease::getToken).toList())
                        .build())
                .getLeasesList();
    }

    private static NamedSubscriptionServiceBlockingStub as(Service replica, String caller) {
        return NamedSubscriptionServiceGrpc.newBlockingStub(replica.stub().getChannel())
                .withDeadlineAfter(Wait.PATIENCE)
                .withInterceptors(credentials(caller));
    }

    private static ClientInterceptor credentials(String caller) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + key(caller));
        return MetadataUtils.newAttachHeadersInterceptor(headers);
    }

    private static String key(String caller) {
        return "the-key-for-races-of-" + caller;
    }
}
