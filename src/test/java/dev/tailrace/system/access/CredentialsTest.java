package dev.tailrace.system.access;

import static dev.tailrace.system.access.Guarded.key;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterators;
import com.google.protobuf.Empty;
import dev.tailrace.v1.End;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TableSelection;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Guarded.Shared.class)
class CredentialsTest {
    private static final SubscribeRequest FOLLOW = SubscribeRequest.newBuilder()
            .setSource("main")
            .setStart(Start.newBuilder().setNow(Empty.getDefaultInstance()))
            .build();

    /** The number of tables that the token sees, or the status that refuses it. */
    private static String outcome(Guarded guarded, String token) {
        try {
            return TailraceServiceGrpc.newBlockingStub(guarded.channel(token))
                            .listTables(ListTablesRequest.newBuilder()
                                    .setSource("main")
                                    .build())
                            .getTablesCount()
                    + " tables";
        } catch (StatusRuntimeException refused) {
            return refused.getStatus().getCode().name();
        }
    }

    private static Iterator<SubscribeResponse> follow(Guarded guarded, String token, SubscribeRequest request) {
        return TailraceServiceGrpc.newBlockingStub(guarded.channel(token)).subscribe(request);
    }

    private static Instant later() {
        return Instant.now().plusSeconds(3_600);
    }

    @Test
    void aTokenHasTheGrantsOfItsSubjectOrRole(Guarded guarded) throws Exception {
        Issuer issuer = guarded.issuer;

        assertThat(outcome(guarded, issuer.sign(issuer.claims("app", later())))).isEqualTo("3 tables");
        assertThat(outcome(guarded, issuer.sign(issuer.claims("desk", later()))))
                .isEqualTo("2 tables");
        assertThat(outcome(guarded, issuer.sign(issuer.claims("guest", later()))))
                .isEqualTo("PERMISSION_DENIED");
    }

    @Test
    void aTokenThatIsWrongInAnyWayIsRefused(Guarded guarded) throws Exception {
        Issuer issuer = guarded.issuer;
        String claims = issuer.claims("app", later());
        String[] guest = issuer.sign(issuer.claims("guest", later())).split("\\.", -1);

        assertThat(List.of(
                        issuer.sign(issuer.claims("app", Instant.now().minusSeconds(1))),
                        issuer.sign(claims.replace("'aud':'", "'aud':'not-")),
                        issuer.sign(claims.replace("'iss':'", "'iss':'x")),
                        issuer.sign(claims.replace("'exp'", "'unused'")),
                        guest[0] + "." + Issuer.encode(claims) + "." + guest[2],
                        Issuer.encode("{'alg':'none'}") + "." + Issuer.encode(claims) + ".",
                        "a.b.c"))
                .allSatisfy(token -> assertThat(outcome(guarded, token)).isEqualTo("UNAUTHENTICATED"));
    }

    @Test
    void aStreamEndsWhenItsTokenExpires(Guarded guarded) throws Exception {
        // The first token has the service fetch the issuer's keys.
        outcome(guarded, guarded.issuer.sign(guarded.issuer.claims("app", later())));
        String token =
                guarded.issuer.sign(guarded.issuer.claims("app", Instant.now().plus(Issuer.BRIEF)));

        assertThatThrownBy(() -> follow(guarded, token, FOLLOW).forEachRemaining(message -> {}))
                .hasMessage("UNAVAILABLE: The token has expired. Resume with a fresh one.");
    }

    @Test
    void keysRotateWithoutARestart(Guarded guarded) throws Exception {
        assertThat(outcome(guarded, key("rotating"))).isEqualTo("3 tables");
        String old = guarded.issuer.sign(guarded.issuer.claims("app", later()));

        Files.writeString(guarded.rotatingKeys, key("second") + "\n" + key("third") + "\n");
        guarded.issuer.rotate();

        String fresh = guarded.issuer.sign(guarded.issuer.claims("app", later()));
        await("the new keys")
                .until(() -> outcome(guarded, key("third")).equals("3 tables")
                        && outcome(guarded, fresh).equals("3 tables"));
        assertThat(outcome(guarded, key("second"))).isEqualTo("3 tables");
        assertThat(outcome(guarded, key("rotating"))).isEqualTo("UNAUTHENTICATED");
        assertThat(outcome(guarded, old)).isEqualTo("UNAUTHENTICATED");
    }

    @Test
    void subscribersPastTheLimitAreRefusedUntilOneLeaves(Guarded guarded) {
        try (Context.CancellableContext calls = Context.current().withCancellation()) {
            calls.run(() -> {
                for (int i = 0; i < 4; i++) {
                    assertThat(follow(guarded, key("reader"), FOLLOW).next().hasStarted())
                            .isTrue();
                }
                assertThatThrownBy(() -> follow(guarded, key("reader"), FOLLOW).next())
                        .hasMessageContaining("limit of 4 subscribers");
            });
        }
        SubscribeRequest brief = FOLLOW.toBuilder()
                .setEnd(End.newBuilder().setCaughtUp(Empty.getDefaultInstance()))
                .build();
        await("room for a subscriber")
                .ignoreExceptions()
                .until(() -> Iterators.size(follow(guarded, key("reader"), brief)) > 0);
    }

    @Test
    void aRequestPastTheLimitsIsRefused(Guarded guarded) {
        TableSelection table = TableSelection.newBuilder().setTable("person").build();
        SubscribeRequest many = FOLLOW.toBuilder()
                .addAllTables(Collections.nCopies(1_001, table))
                .build();
        SubscribeRequest large = FOLLOW.toBuilder()
                .addTables(table.toBuilder().setPredicate(" ".repeat(1 << 20)))
                .build();

        assertThatThrownBy(() -> follow(guarded, key("reader"), many).next())
                .hasMessageContaining("at most 1000 tables");
        assertThatThrownBy(() -> follow(guarded, key("reader"), large).next())
                .hasMessageContaining("RESOURCE_EXHAUSTED");
    }
}
