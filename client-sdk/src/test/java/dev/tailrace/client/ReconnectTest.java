package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static dev.tailrace.client.script.Script.heartbeat;
import static dev.tailrace.client.script.Script.insert;
import static dev.tailrace.client.script.Script.integer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.tailrace.client.script.Script;
import dev.tailrace.client.script.ScriptedCall;
import dev.tailrace.client.script.ScriptedServer;
import dev.tailrace.v1.ErrorReason;
import dev.tailrace.v1.Fragmented;
import dev.tailrace.v1.Value;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReconnectTest extends ScriptedTest {
    @ParameterizedTest
    @EnumSource(
            names = {
                "UNAVAILABLE",
                "INTERNAL",
                "UNKNOWN",
                "CANCELLED",
                "DEADLINE_EXCEEDED",
                "RESOURCE_EXHAUSTED",
                "UNAUTHENTICATED"
            })
    void aBrokenStreamResumesAfterItsLastBatch(Status.Code code) throws Exception {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2))).fail(code.toStatus()))
                .then(call -> call.begin().send(batch(boats(1, 3))).end());

        subscriber().onChange(this::note).await();

        assertThat(seen).containsExactly(1, 2, 3);
        assertThat(server.request(1).getStart().getPosition()).isEqualTo("t1.1.2");
        assertThat(server.request(1).getEnd().hasCaughtUp()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"ERROR_REASON_HANDOVER", "ERROR_REASON_TOKEN_EXPIRED"})
    void aPlannedEndResumesAtOnceAndQuietlyUnlessItKeepsComing(ErrorReason reason) throws Exception {
        server.then(call -> call.begin().send(batch(boats(1, 1))).fail(reason, "Resume."))
                .then(call -> call.begin().send(batch(boats(2, 2))).fail(reason, "Resume."))
                .then(call -> call.fail(reason, "Resume."));
        List<Integer> callsBeforeNotice = new CopyOnWriteArrayList<>();
        try (TailraceClient patient = builder(server.address())
                .backoff(Duration.ofHours(1), Duration.ofHours(1))
                .build()) {
            patient.subscriber(RANGE)
                    .listener(new QuietListener() {
                        @Override
                        public void onReconnect(UnavailableException cause, Duration delay) {
                            callsBeforeNotice.add(server.calls.size());
                        }
                    })
                    .onChange(this::note);

            await().until(() -> !callsBeforeNotice.isEmpty());
        }

        assertThat(callsBeforeNotice).containsExactly(3);
        assertThat(seen).containsExactly(1, 2);
    }

    @Test
    void theStartAndSnapshotTablesAreKeptExactlyUntilAPositionArrives() throws Exception {
        server.then(call -> call.started("", Duration.ofMinutes(1))
                        .send(heartbeat(""))
                        .fail(Status.UNAVAILABLE))
                .then(call -> call.begin().fail(ErrorReason.ERROR_REASON_SOURCE_BEHIND, "Behind."))
                .then(call -> call.begin().end());

        client.subscriber(RANGE.from(Start.at(Instant.EPOCH))
                        .withSnapshotTables("Boat")
                        .withNetChanges())
                .listener(QUIET)
                .onChange(this::note)
                .await();

        assertThat(server.request(0).getSnapshotTablesList()).containsExactly("Boat");
        assertThat(server.request(1)).isEqualTo(server.request(0));
        assertThat(server.request(2).getStart().getPosition()).isEqualTo("t1.start");
        assertThat(server.request(2).getSnapshotTablesList()).isEmpty();
        assertThat(server.request(2).getNetChanges()).isTrue();
    }

    @Test
    void aBreakBetweenFragmentsLeavesNoTraceInTheValue() throws Exception {
        Value name = Value.newBuilder()
                .setFragmented(Fragmented.newBuilder().setId(4).setLength(6).setText(true))
                .build();
        server.then(call -> call.begin()
                        .fragment(4, true, ByteString.fromHex("580058"))
                        .fail(Status.UNAVAILABLE))
                .then(call -> call.begin()
                        .fragment(4, true, ByteString.fromHex("FF"))
                        .fragment(4, true, ByteString.fromHex("610000"))
                        .send(heartbeat("t1.start"))
                        .fragment(4, false, ByteString.fromHex("D86200"))
                        .send(batch(Script.transaction(1, insert(1, integer(1), name))))
                        .end());

        assertThat(readAll())
                .singleElement()
                .satisfies(change -> assertThat(change.row().getString("Name")).isEqualTo("a\uD800b"));
    }

    @Test
    void aValueWithAPieceMissingIsAnErrorAndNotAShorterValue() {
        Value name = Value.newBuilder()
                .setFragmented(Fragmented.newBuilder().setId(4).setLength(6))
                .build();
        server.then(call -> call.begin()
                .fragment(4, true, ByteString.fromHex("58"))
                .send(batch(Script.transaction(1, insert(1, integer(1), name))))
                .end());

        assertThatThrownBy(this::readAll).hasMessageContainingAll("PROTOCOL_ERROR", "1 of a value's 6 bytes");
    }

    @Test
    void anotherEndpointTakesOverWhenAServerDies() throws Exception {
        server.then(call -> call.begin().send(batch(boats(2, 2))).end());
        ScriptedServer dying = new ScriptedServer().then(call -> call.begin().send(batch(boats(1, 1))));
        try (TailraceClient several = builder(ScriptedServer.stopped(), dying.address(), server.address())
                .build()) {
            Subscription subscription =
                    several.subscriber(RANGE).listener(QUIET).failFast().onChange(this::note);
            await().until(() -> seen.size() == 1);
            dying.close();
            subscription.await();

            assertThat(seen).containsExactly(1, 2);
            assertThat(server.request(0).getStart().getPosition()).isEqualTo("t1.1.1");
            assertThat(several.listSources()).extracting(SourceInfo::name).containsExactly("shop");
        }
    }

    @Test
    void aSilentCallIsCancelledAndTheNextGetsMoreTime() throws Exception {
        Consumer<ScriptedCall> silent = call -> call.started("t1.quiet", Duration.ofMillis(20));
        server.then(silent).then(silent).then(call -> call.begin().end());
        List<String> causes = new ArrayList<>();

        subscriber()
                .listener(new Listener() {
                    @Override
                    public void onReconnect(UnavailableException cause, Duration delay) {
                        causes.add(cause.detail());
                    }
                })
                .onChange(this::note)
                .await();

        assertThat(String.join("", causes))
                .containsSubsequence("nothing arrived for 60 ms", "nothing arrived for 120 ms");
        assertThat(server.request(1).getStart().getPosition()).isEqualTo("t1.quiet");
        await().until(server.calls.get(0)::isCancelled);
    }

    @Test
    void aSlowHandlerIsNotTakenForASilentServer() throws Exception {
        // Loading the messages' classes inside the script would be a real silence.
        var first = batch(boats(1, 1));
        server.then(call -> call.started("t1.start", Duration.ofSeconds(1))
                .schema(Script.BOAT)
                .send(first));

        subscriber()
                .onChange(change -> {
                    note(change);
                    if (seen.size() == 1) {
                        await().during(Duration.ofSeconds(4))
                                .until(() -> !server.calls.get(0).isCancelled());
                        server.calls.get(0).send(batch(boats(2, 2))).end();
                    }
                })
                .await();

        assertThat(seen).containsExactly(1, 2);
        assertThat(server.calls).hasSize(1);
    }

    @Test
    void aStreamWithoutAnEndOutlivesACallThatEndsOk() {
        server.then(call -> call.begin().end()).then(call -> call.begin().send(batch(boats(1, 1))));

        client.subscriber(SubscriptionRequest.of("shop", Start.now()))
                .listener(QUIET)
                .onChange(this::note);

        await().until(() -> seen.equals(List.of(1)));
    }

    @ParameterizedTest
    @CsvSource({
        "POSITION_EXPIRED,HistoryLostException",
        "CAPTURE_INTERRUPTED,HistoryLostException",
        "HISTORY_DIVERGED,HistoryLostException",
        "INVALID_FILTER,InvalidRequestException",
        "TABLE_NOT_FOUND,NotFoundException",
        "CDC_NOT_ENABLED,SourceException",
        "INTERNAL,TailraceException"
    })
    void aFinalErrorIsTypedAndNeverRetried(String reason, String type) {
        server.then(call ->
                call.begin().send(batch(boats(1, 1))).fail(ErrorReason.valueOf("ERROR_REASON_" + reason), "Do this."));

        assertThatExceptionOfType(TailraceException.class)
                .isThrownBy(subscriber().onChange(this::note)::await)
                .satisfies(failure -> {
                    assertThat(failure.getClass().getSimpleName()).isEqualTo(type);
                    assertThat(failure.reason()).isEqualTo(reason);
                    assertThat(failure.detail()).isEqualTo("Do this.");
                    assertThat(failure.table()).contains("dbo.Boat");
                });
        assertThat(seen).containsExactly(1);
        assertThat(server.calls).hasSize(1);
    }

    @Test
    void aRefusedFirstCallIsRetriedUnlessTheSubscriberFailsFast() throws Exception {
        Consumer<ScriptedCall> refuse =
                call -> call.fail(ErrorReason.ERROR_REASON_SOURCE_LOGIN_FAILED, "Wrong password.");
        server.then(refuse)
                .then(refuse)
                .then(call -> call.begin().send(batch(boats(1, 1))).end());

        assertThatThrownBy(subscriber().failFast().onChange(this::note)::await)
                .isInstanceOf(UnavailableException.class)
                .hasMessage("SOURCE_LOGIN_FAILED: Wrong password.");
        assertThat(readAll()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void randomBreaksLoseAndRepeatNothing(int seed) throws Exception {
        Random random = new Random(seed);
        server.then(call -> {
            String position = call.request().getStart().getPosition();
            int next = position.isEmpty() ? 1 : Integer.parseInt(position.substring("t1.1.".length())) + 1;
            call.started("t1.1." + (next - 1), Duration.ofMinutes(1)).schema(Script.BOAT);
            while (next <= 300 && random.nextInt(4) > 0) {
                int[] ids = IntStream.rangeClosed(next, Math.min(300, next + random.nextInt(9)))
                        .toArray();
                call.send(batch(boats(1, ids)));
                next += ids.length;
            }
            if (next > 300) {
                call.end();
            } else {
                call.fail(Status.UNAVAILABLE);
            }
        });

        subscriber().prefetchBytes(1 + random.nextInt(600)).onChange(this::note).await();

        assertThat(seen).isEqualTo(IntStream.rangeClosed(1, 300).boxed().toList());
        assertThat(server.calls).hasSizeGreaterThan(3);
    }
}
