package dev.tailrace.system.groups;

import static dev.tailrace.system.groups.Cluster.SOURCE;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Change;
import dev.tailrace.client.ConflictException;
import dev.tailrace.client.End;
import dev.tailrace.client.Handler;
import dev.tailrace.client.HandlerException;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.NamedSubscription;
import dev.tailrace.client.NamedSubscriptions;
import dev.tailrace.client.NotFoundException;
import dev.tailrace.client.Operation;
import dev.tailrace.client.Position;
import dev.tailrace.client.Read;
import dev.tailrace.client.SourceException;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.system.harness.Changes;
import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.v1.AcknowledgeRequest;
import dev.tailrace.v1.JoinRequest;
import dev.tailrace.v1.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test has a table and a subscription of its own name. The first two need the state database untouched. */
@ExtendWith(ShowLogs.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NamedSubscriptionTest {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static Cluster cluster;
    private static Database db;
    private static NamedSubscriptions named;

    private final String name = "t" + TESTS.incrementAndGet();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeAll
    static void start() {
        cluster = new Cluster();
        db = cluster.db;
        named = cluster.first.client().subscriptions();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void release() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    @Order(1)
    void aNewerSchemaIsRefused() {
        cluster.state.run(
                "CREATE SCHEMA tailrace",
                "CREATE TABLE tailrace.schema_version (id int NOT NULL PRIMARY KEY, version int NOT NULL)",
                "INSERT INTO tailrace.schema_version VALUES (1, 999)");
        opened.push(() -> cluster.state.run("DROP TABLE tailrace.schema_version", "DROP SCHEMA tailrace"));

        assertThatThrownBy(named::list).isInstanceOf(SourceException.class).hasMessageContainingAll("999", "newer");
    }

    @Test
    @Order(2)
    void twoReplicasMigrateAnEmptyStateDatabaseAtOnce() {
        Stream.of(cluster.first, cluster.second)
                .forEach(replica -> replica.client().listSources());
        List<CompletableFuture<List<NamedSubscription>>> lists = Stream.of(
                        cluster.first, cluster.second, cluster.first, cluster.second)
                .map(replica -> CompletableFuture.supplyAsync(
                        () -> replica.client().subscriptions().list(), call -> new Thread(call).start()))
                .toList();

        assertThat(lists).allSatisfy(list -> assertThat(list.join()).isEmpty());
        assertThat(cluster.state.column("SELECT id FROM tailrace.schema_version"))
                .containsExactly("1");
    }

    @Test
    void creatingAgainChangesNothingAndAnotherUnderTheNameIsRefused() {
        db.track(name);
        TableSelection view =
                TableSelection.of(name).withOperations(Operation.INSERT).where("v > 1");
        NamedSubscription made = named.create(name, from(Start.earliest()).withTables(view), 2);
        insert(1, 1);
        awaitCapture(1);

        String shouted = name.toUpperCase(Locale.ROOT);
        TableSelection respelled = TableSelection.of("[DBO]." + shouted)
                .withOperations(Operation.INSERT)
                .where("v > 1");
        NamedSubscription again = cluster.second
                .client()
                .subscriptions()
                .create(shouted, SubscriptionRequest.of("SHOP", Start.now()).withTables(respelled), 2);

        assertThat(again.tables()).containsExactly(view);
        assertThat(positions(again)).hasSize(2).isEqualTo(positions(made));
        assertThatThrownBy(() -> named.create(name, from(Start.now()).withTables(view), 3))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("SUBSCRIPTION_EXISTS");
    }

    @Test
    void aWrongDefinitionIsRefusedByNameAndLeavesNothing() {
        db.track(name, "id int, v int");
        SubscriptionRequest keyless = from(Start.now()).withTables(name);

        assertThatThrownBy(() -> named.create("a b", keyless)).hasMessageContaining("1 to 100 letters");
        assertThatThrownBy(() -> named.create(name, keyless, 257)).hasMessageContaining("at most 256");
        assertThatThrownBy(() -> named.create(name, keyless, 2)).hasMessageContaining("KEY_REQUIRED");
        assertThatThrownBy(() -> named.create(name, keyless.until(End.caughtUp())))
                .hasMessageContaining("no end");
        assertThatThrownBy(() -> named.create(name, from(Start.now()).withTables("absent")))
                .hasMessageContaining("TABLE_NOT_FOUND");
        assertThat(named.list()).extracting(NamedSubscription::name).doesNotContain(name);
    }

    @Test
    void aFailedHandlerLeavesItsChangeToTheNextWorkerAndLagShowsIt() {
        create(1);
        insert(1, 2);
        awaitCapture(2);
        // Commits within one tick of the server's clock would show no lag between them.
        db.run("WAITFOR DELAY '00:00:00.030'");
        insert(3, 3);
        awaitCapture(3);

        Member failing = join(cluster.first.client(), change -> {
            if (change.key().equals("2")) {
                throw new IOException("disk full");
            }
        });
        assertThatThrownBy(failing.subscription::await)
                .isInstanceOf(HandlerException.class)
                .hasMessageContaining("disk full");
        assertThat(partition().worker()).isEmpty();
        assertThat(partition().lag().orElseThrow()).isGreaterThan(Duration.ZERO);

        Member next = join(cluster.second);
        next.awaitChanges(2);
        assertThat(next.ids()).containsExactly(2, 3);
        db.run("INSERT INTO unused VALUES (1, 1)");
        await("capture").until(() -> !db.recordedIds("dbo_unused").isEmpty());
        Lsn head = db.head();
        await("a heartbeat's position to be acknowledged")
                .until(() -> partition().lsn().orElseThrow().compareTo(head) >= 0);
        assertThat(partition().lag()).contains(Duration.ZERO);
    }

    @Test
    void aStandbyGetsNothingUntilTheActiveWorkerLeaves() {
        create(1);
        Member active = join(cluster.first);
        active.awaitPartitions(1);
        Member standby = join(cluster.second);
        await("both to join").until(() -> workers() == 2);
        insert(1, 3);
        active.awaitChanges(3);

        active.close();
        assertThat(workers()).isEqualTo(1);
        insert(4, 4);

        standby.awaitChanges(1);
        assertThat(standby.ids()).containsExactly(4);
    }

    @Test
    void partitionsPassToANewWorkerWithNothingRepeated() {
        create(4);
        Member old = join(cluster.first);
        insert(1, 40);
        old.awaitChanges(40);

        Member young = join(cluster.second);
        young.awaitPartitions(2);
        assertThat(old.partitions).hasSize(2).doesNotContainAnyElementsOf(young.partitions);
        insert(41, 80);

        young.until("all changes", () -> old.changes.size() + young.changes.size() >= 80);
        assertThat(young.ids()).isNotEmpty();
        assertThat(Stream.concat(old.ids().stream(), young.ids().stream()))
                .containsExactlyInAnyOrderElementsOf(range(1, 80));
    }

    @Test
    void aWorkerThatIsCutOffStopsByItsOwnClock() {
        create(1);
        insert(1, 5);
        awaitCapture(5);
        FaultyProxy network = closeLater(new FaultyProxy(cluster.first));
        Semaphore gate = new Semaphore(0);
        Member cutOff = join(closeLater(Service.clientOf(network.endpoint())), change -> gate.acquire());
        opened.push(() -> {
            gate.release(100);
            network.close();
        });
        await("the handler").until(gate::hasQueuedThreads);

        network.holdAfter(0);
        Member standby = join(cluster.second);
        standby.awaitChanges(5);
        gate.release(100);

        cutOff.awaitPartitions(0);
        assertThat(cutOff.ids()).containsExactly(1);
        assertThat(standby.ids()).isEqualTo(range(1, 5));
    }

    @Test
    void aWorkerGoesOnThroughAnotherReplica() {
        create(2);
        FaultyProxy network = closeLater(new FaultyProxy(cluster.first));
        Member member = join(closeLater(Service.clientOf(network.endpoint(), cluster.second.endpoint())), change -> {});
        insert(1, 10);
        member.awaitChanges(10);

        network.refuse();
        insert(11, 20);

        member.awaitChanges(20);
        member.close();
        assertThat(member.ids()).containsExactlyInAnyOrderElementsOf(range(1, 20));
        assertThat(workers()).isZero();
    }

    @Test
    void onlyThePresentLeaseAcknowledgesAndOnlyItsOwnPositions() {
        create(2);
        var stub = cluster.stub(cluster.first);
        JoinRequest.Builder join = JoinRequest.newBuilder().setName(name);
        List<Lease> stale = stub.join(join.setWorker("a").build()).getLeasesList();
        assertThatThrownBy(() -> acknowledge(stale.get(0), stale.get(1))).hasMessageContaining("not from partition 0");

        // To a database's usual collation this is the same worker, whose calls would keep the leases alive.
        List<Lease> present = await("the leases to expire")
                .pollInterval(Duration.ofMillis(200))
                .until(
                        () -> cluster.stub(cluster.second)
                                .join(join.setWorker("A").build())
                                .getLeasesList(),
                        all -> all.size() == 2);

        assertThatThrownBy(() -> acknowledge(stale.get(0), stale.get(0)))
                .hasMessageContainingAll("ABORTED", "another worker");
        acknowledge(present.get(0), present.get(0));
        named.reset(name, Start.now());
        assertThatThrownBy(() -> acknowledge(present.get(0), present.get(0))).hasMessageContaining("ABORTED");
        assertThat(stub.join(join.setWorker("b").build()).getLeasesList())
                .as("before the holder has heard of the reset")
                .isEmpty();
    }

    @Test
    void aRunningWorkerFollowsAResetAndEndsWithTheSubscription() {
        create(1);
        Member member = join(cluster.second);
        insert(1, 2);
        member.awaitChanges(2);

        named.reset(name, Start.earliest());
        member.awaitChanges(4);
        named.snapshot(name, name);
        member.until("the snapshot", () -> !member.consistent.isEmpty());
        named.delete(name);

        assertThatThrownBy(member.subscription::await).isInstanceOf(NotFoundException.class);
        assertThat(member.ids()).startsWith(1, 2, 1, 2);
        assertThat(member.changes).filteredOn(Read.class::isInstance).hasSize(2);
        assertThat(member.cleared).containsExactly("dbo." + name);
        assertThat(cluster.state.column("SELECT part FROM tailrace.leases WHERE name = '" + name + "'"))
                .isEmpty();
    }

    @Test
    void keysThatACollationHoldsEqualShareAPartition() {
        db.track(name, "id nvarchar(20) PRIMARY KEY, v int");
        named.create(name, from(Start.earliest()).withTables(name), 4);
        for (String spelling : List.of("N'tern'", "N'TERN'", "N'Térn'", "N'tern  '")) {
            db.run(
                    "INSERT INTO %s SELECT CAST(n AS nvarchar(5)) + %s, n%s".formatted(name, spelling, numbers(12)),
                    "DELETE FROM " + name);
        }

        Member member = join(cluster.first);
        member.awaitChanges(96);

        assertThat(member.byThread).hasSizeGreaterThan(1);
        assertThat(member.byThread.values().stream()
                        .flatMap(changes -> changes.stream()
                                .map(change -> change.row().getInt("v"))
                                .distinct()))
                .containsExactlyInAnyOrderElementsOf(range(1, 12));
    }

    @Test
    void aSnapshotIsSharedOutAndClearsNothing() {
        db.create(name, Database.ID_AND_V);
        insert(1, 60);
        db.enable(name);
        named.create(name, from(Start.snapshot()).withTables(name), 3);
        db.run("UPDATE " + name + " SET v = 1 WHERE id <= 10", "DELETE FROM " + name + " WHERE id > 50");

        Member member = join(cluster.first);
        member.until("every partition to be consistent", () -> member.consistent.size() == 3);

        assertThat(member.byThread).hasSize(3);
        assertThat(member.cleared).isEmpty();
        assertThat(member.changes).filteredOn(Read.class::isInstance).hasSize(50);
        assertThat(Changes.replay(member.changes))
                .containsExactlyInAnyOrderElementsOf(db.rows("SELECT id, v FROM " + name));
    }

    @Test
    void theCommandLineCreatesWorksListsResetsAndDeletes() {
        db.track(name);
        insert(1, 6);
        awaitCapture(6);
        String made = cli(
                        "subscriptions",
                        "create",
                        name,
                        "--table",
                        name,
                        "--where",
                        "id > 2",
                        "--from",
                        "earliest",
                        "--partitions",
                        "2")
                .result();
        assertThat(made.lines()).hasSize(3);

        Optional<Position> start = partition().position();
        Program tail = cli("tail", "--subscription", name, "--format", "json");
        tail.awaitOutput("(?:.*\\n){4}");
        assertThat(cli("subscriptions", "list").result())
                .containsPattern(name + " +shop +" + name + " +1 +0x\\w{20} .* \\S+-" + tail.pid() + "-");
        await("an acknowledgement").until(() -> !partition().position().equals(start));
        ProcessHandle.of(tail.pid()).orElseThrow().destroy();
        tail.awaitExit();
        assertThat(Json.lines(tail.out()))
                .map(line -> line.at("/key/id").asInt())
                .containsOnly(3, 4, 5, 6);

        cli("subscriptions", "reset", name, "--from", "earliest").result();
        assertThat(partition().position()).isEqualTo(start);
        cli("subscriptions", "delete", name).result();
        assertThat(named.list(SOURCE)).extracting(NamedSubscription::name).doesNotContain(name);
    }

    /** {@code -Dtailrace.kills=N} makes it longer, and {@code -Dtailrace.seed} repeats its choices. */
    @Test
    void workersThatAreKilledAndAddedMissNothingAndKeepOrderForEachKey() throws IOException {
        create(6);
        try (Churn churn = new Churn(cluster, name, Long.getLong("tailrace.seed", 1))) {
            churn.run(Integer.getInteger("tailrace.kills", 2));
            churn.check();
        }
    }

    private static SubscriptionRequest from(Start start) {
        return SubscriptionRequest.of(SOURCE, start);
    }

    private void create(int partitions) {
        db.track(name);
        named.create(name, from(Start.earliest()).withTables(name), partitions);
    }

    private void insert(int first, int last) {
        db.run("INSERT INTO %s SELECT n + %d, 0%s".formatted(name, first - 1, numbers(last - first + 1)));
    }

    private void awaitCapture(int changes) {
        await("capture").until(() -> db.recordedIds("dbo_" + name).size() >= changes);
    }

    private Member join(Service replica) {
        return join(replica.client(), change -> {});
    }

    private Member join(TailraceClient client, Handler<Change> work) {
        return closeLater(new Member(client, name, work));
    }

    private void acknowledge(Lease lease, Lease positionOf) {
        cluster.stub(cluster.second)
                .acknowledge(AcknowledgeRequest.newBuilder()
                        .setName(name)
                        .setPartition(lease.getPartition())
                        .setToken(lease.getToken())
                        .setPosition(positionOf.getRequest().getStart().getPosition())
                        .build());
    }

    private NamedSubscription.Partition partition() {
        return named.list().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow()
                .partitions()
                .get(0);
    }

    private static List<Position> positions(NamedSubscription subscription) {
        return subscription.partitions().stream()
                .map(each -> each.position().orElseThrow())
                .toList();
    }

    private int workers() {
        return cluster.state
                .column("SELECT worker FROM tailrace.workers WHERE name = '" + name + "'")
                .size();
    }

    private Program cli(String... arguments) {
        return closeLater(Cli.start(Stream.concat(Stream.of(arguments), Stream.of("--server", cluster.first.endpoint()))
                .toList()));
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }
}
