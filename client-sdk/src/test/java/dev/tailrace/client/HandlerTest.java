package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static dev.tailrace.client.script.Script.heartbeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.client.checkpoint.MemoryCheckpointStore;
import dev.tailrace.client.script.Script;
import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.SnapshotPhase;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandlerTest extends ScriptedTest {
    private final MemoryCheckpointStore store = new MemoryCheckpointStore();

    private void failOnTwo(Change change) {
        note(change);
        if (id(change) == 2) {
            throw new UnavailableException("UNAVAILABLE", "The handler's own.", null, null);
        }
    }

    @Test
    void aHandlerThatThrowsStopsBeforeTheFailedChange() {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2, 3))).send(heartbeat("t1.later")));

        Subscription subscription = subscriber().checkpoints(store).onChange(this::failOnTwo);

        assertThatThrownBy(subscription::await)
                .isInstanceOf(HandlerException.class)
                .hasCauseInstanceOf(UnavailableException.class);
        assertThat(seen).containsExactly(1, 2);
        assertThat(subscription.position()).contains(new Position("t1.1.1")).isEqualTo(store.load());
        await().until(server.calls.get(0)::isCancelled);
    }

    @Test
    void aFailedBatchIsNotCheckpointed() {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2))));

        assertThatThrownBy(subscriber()
                        .checkpoints(store)
                        .onBatch(batch -> batch.changes().forEach(this::failOnTwo))::await)
                .isInstanceOf(HandlerException.class);
        assertThat(store.load()).contains(new Position("t1.start"));
    }

    @Test
    void aCheckpointOverridesTheStartAndHeartbeatsAdvanceIt() {
        store.save(new Position("t1.stored"));
        server.then(call -> call.begin().send(heartbeat("t1.idle")));

        subscriber().checkpoints(store).onChange(this::note);

        await().until(() -> store.load().equals(Optional.of(new Position("t1.idle"))));
        assertThat(server.request(0).getStart().getPosition()).isEqualTo("t1.stored");
    }

    @Test
    void theCheckpointWaitsForTheSignalThatTheCopyIsConsistent() {
        var consistent =
                dev.tailrace.v1.SnapshotProgress.newBuilder().setPhase(SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT);
        server.then(call -> call.begin().send(heartbeat("t1.consistent").setSnapshot(consistent)));
        Listener failing = new QuietListener() {
            @Override
            public void onSnapshotConsistent() {
                throw new IllegalStateException();
            }
        };

        assertThatThrownBy(subscriber().listener(failing).checkpoints(store).onChange(this::note)::await)
                .isInstanceOf(HandlerException.class);
        assertThat(store.load()).contains(new Position("t1.start"));
    }

    @Test
    void retriesComeBeforeTheDeadLetter() throws Exception {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2, 3))).end());

        subscriber()
                .retry(3, Duration.ofMillis(1))
                .deadLetters((change, failure) -> seen.add(-id(change)))
                .onChange(this::failOnTwo)
                .await();

        assertThat(seen).containsExactly(1, 2, 2, 2, -2, 3);
    }

    @Test
    void closingDuringARetryPauseNeitherPassesNorDeadLettersTheChange() {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2, 3))));
        Subscription subscription = subscriber()
                .checkpoints(store)
                .retry(2, Duration.ofHours(1))
                .deadLetters((change, failure) -> seen.add(-1))
                .onChange(this::failOnTwo);
        await().until(() -> seen.size() == 2);

        subscription.close();

        assertThat(seen).containsExactly(1, 2);
        assertThat(store.load()).contains(new Position("t1.1.1"));
    }

    @Test
    void cancellingCancelsTheCallAtOnceAndLetsTheHandlerFinish() throws Exception {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2))));
        CountDownLatch release = new CountDownLatch(1);
        Subscription subscription = subscriber().onChange(change -> {
            note(change);
            release.await();
        });
        await().until(() -> seen.size() == 1);

        subscription.cancel();
        await().until(server.calls.get(0)::isCancelled);
        assertThat(subscription.await(Duration.ZERO)).isFalse();
        release.countDown();
        subscription.await();

        assertThat(seen).containsExactly(1);
        assertThat(subscription.position()).contains(new Position("t1.1.1"));
    }

    @Test
    void aBlockedHandlerHoldsBackTheServer() throws Exception {
        AtomicInteger sent = new AtomicInteger();
        Value quarterMebibyte = Script.text("x".repeat(1 << 18));
        server.then(call -> call.begin()
                .pour(Stream.generate(sent::incrementAndGet)
                        .limit(120)
                        .map(id ->
                                batch(Script.transaction(id, Script.insert(id, Script.integer(id), quarterMebibyte))))
                        .iterator()));
        CountDownLatch release = new CountDownLatch(1);
        Subscription subscription = subscriber().prefetchBytes(1 << 20).onChange(change -> {
            release.await();
            note(change);
        });

        // The prefetch and the 4 MiB HTTP/2 window make 20 batches.
        await().during(Duration.ofSeconds(1))
                .atMost(Duration.ofSeconds(30))
                .until(() -> sent.get() >= 16 && sent.get() <= 26);
        release.countDown();
        subscription.await();

        assertThat(seen).hasSize(120).isSorted();
    }

    @Test
    void signalsComeInOrderWithChangesAndOnlyWhenSomethingIsNew() throws Exception {
        var consistent = dev.tailrace.v1.SnapshotProgress.newBuilder()
                .setPhase(SnapshotPhase.SNAPSHOT_PHASE_CONSISTENT)
                .setRowsDone(1);
        var stalled = dev.tailrace.v1.SourceStatus.newBuilder().setCapture(CaptureHealth.CAPTURE_HEALTH_STALLED);
        var ddl = dev.tailrace.v1.Ddl.newBuilder()
                .setTable("dbo.Boat")
                .setLsn(Script.lsn(1))
                .setCommand("ALTER");
        server.then(call -> call.begin()
                .send(SubscribeResponse.newBuilder())
                .send(batch(boats(1, 1)).addCleared("dbo.Boat").addDdl(ddl))
                .send(heartbeat("t1.a").setSnapshot(consistent).setCaughtUp(true))
                .send(heartbeat("t1.b").setCaughtUp(true).setStatus(stalled))
                .end());
        List<String> log = new ArrayList<>();
        Listener recorder = (Listener) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Listener.class},
                (proxy, method, arguments) -> log.add(method.getName()));

        subscriber().listener(recorder).onChange(change -> log.add("change")).await();

        assertThat(log)
                .containsExactly(
                        "onConnected",
                        "onSchema",
                        "onClear",
                        "onDdl",
                        "change",
                        "onSourceStatus",
                        "onSnapshotProgress",
                        "onSnapshotConsistent",
                        "onCaughtUp",
                        "onSourceStatus");
    }
}
