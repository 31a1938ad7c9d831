package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.v1.AdminServiceGrpc;
import dev.tailrace.v1.ApplyChangeRequest;
import dev.tailrace.v1.ApplyChangeResponse;
import dev.tailrace.v1.KnownSubscriber;
import dev.tailrace.v1.Plan;
import dev.tailrace.v1.PlanChangeRequest;
import dev.tailrace.v1.PlanChangeResponse;
import dev.tailrace.v1.PlanStep;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfirmationTest extends CommandTest {
    private static final Plan LOSS = Plan.newBuilder()
            .addSteps(PlanStep.newBuilder()
                    .setDescription("Stop capturing \u001b[2Jt.")
                    .setLoss("Changes are deleted.")
                    .addHurts(KnownSubscriber.newBuilder().setName("subscription billing")))
            .setScript("EXEC x;\nGO\n")
            .setConfirmation("abc")
            .build();

    private final List<ApplyChangeRequest> applied = new CopyOnWriteArrayList<>();

    @AutoClose("shutdownNow")
    private final Server admin = NettyServerBuilder.forAddress(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new AdminServiceGrpc.AdminServiceImplBase() {
                @Override
                public void planChange(PlanChangeRequest request, StreamObserver<PlanChangeResponse> out) {
                    out.onNext(PlanChangeResponse.newBuilder().setPlan(LOSS).build());
                    out.onCompleted();
                }

                @Override
                public void applyChange(ApplyChangeRequest request, StreamObserver<ApplyChangeResponse> out) {
                    applied.add(request);
                    out.onNext(ApplyChangeResponse.newBuilder().setPlan(LOSS).build());
                    out.onCompleted();
                }
            })
            .build();

    @BeforeEach
    void start() throws IOException {
        admin.start();
    }

    private Result disable(String option) {
        return run("disable", "t", option, "--source", "shop", "--server", "localhost:" + admin.getPort());
    }

    @ParameterizedTest
    @CsvSource({
        "true, y, u, true",
        "true, ' YES ', u, true",
        "true, '', u, false",
        "true, no, u, false",
        "false, y, u, false",
        "false, '', --force, false",
        "false, '', --yes, true"
    })
    void aLossIsShownAndGoesAheadOnlyOnAYes(boolean terminal, String answer, String option, boolean runs) {
        interactive = terminal;
        typed = answer + "\r\n";

        Result result = disable(option);

        assertThat(result.err())
                .contains("Changes are deleted.", "It hurts subscription billing")
                .doesNotContain("\u001b");
        assertThat(result.exit()).isEqualTo(runs ? 0 : 1);
        assertThat(applied).map(ApplyChangeRequest::getConfirmation).isEqualTo(runs ? List.of("abc") : List.of());
    }

    @Test
    void aPlanIsOnlyPrinted() {
        assertThat(disable("--plan")).isEqualTo(new Result(0, "EXEC x;\nGO\n", ""));
        assertThat(applied).isEmpty();
    }

    @Test
    void disablingTheDatabaseMustBeMeant() {
        assertFails(run("disable"), 2, "--database");
        assertFails(disable("--database"), 2, "--database");
    }
}
