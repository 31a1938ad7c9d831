package dev.tailrace.client;

import static dev.tailrace.client.script.Script.batch;
import static dev.tailrace.client.script.Script.boats;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tailrace.client.checkpoint.MemoryCheckpointStore;
import dev.tailrace.client.mutiny.Multis;
import dev.tailrace.client.script.ScriptedCall;
import dev.tailrace.v1.ErrorReason;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

class PublisherTest extends ScriptedTest {
    @Test
    void aMultiGetsOnlyWhatItAsksForAndCancellingCancelsTheCall() {
        server.then(call -> call.begin().send(batch(boats(1, 1, 2, 3))));

        AssertSubscriber<Integer> ids = Multis.changes(subscriber())
                .map(ScriptedTest::id)
                .subscribe()
                .withSubscriber(AssertSubscriber.create(2));
        ids.awaitItems(2).cancel();

        await().until(server.calls.get(0)::isCancelled);
        assertThat(ids.getItems()).containsExactly(1, 2);
    }

    @Test
    void closingTheClientDoesNotPassForTheEndOfTheRange() {
        server.then(call -> call.begin().send(batch(boats(1, 1))));
        AssertSubscriber<Batch> batches = Multis.batches(subscriber())
                .subscribe()
                .withSubscriber(AssertSubscriber.create(9))
                .awaitItems(1);

        client.close();

        batches.awaitFailure().assertFailedWith(CancellationException.class);
    }

    @Test
    void aPublisherRefusesACheckpointStore() {
        assertThatThrownBy(subscriber().checkpoints(new MemoryCheckpointStore())::changes)
                .isInstanceOf(IllegalStateException.class);
    }

    /** The TCK is written for TestNG. Its rules are run here one by one; those named "untested" have no body. */
    @TestFactory
    Stream<DynamicTest> theReactiveStreamsTckPasses() {
        server.then(PublisherTest::playAsManyAsTheSourceIsNamed);
        Verification tck = new Verification();
        return Stream.of(Verification.class.getMethods())
                .filter(rule -> rule.getName().matches("(required|optional|stochastic)_.*"))
                .sorted(Comparator.comparing(Method::getName))
                .map(rule -> dynamicTest(rule.getName(), () -> {
                    tck.setUp();
                    rule.invoke(tck);
                }));
    }

    private static void playAsManyAsTheSourceIsNamed(ScriptedCall call) {
        long count = Long.parseLong(call.request().getSource());
        if (count < 0) {
            call.fail(ErrorReason.ERROR_REASON_SOURCE_NOT_FOUND, "No such source.");
        } else {
            call.begin()
                    .pour(LongStream.range(0, count)
                            .mapToObj(n -> batch(boats(1, (int) n)))
                            .iterator());
        }
    }

    public final class Verification extends FlowPublisherVerification<Change> {
        Verification() {
            // The TCK sleeps for the whole of some of these, and polls for an expected error at the third.
            super(new TestEnvironment(5000, 30, 20), 500);
        }

        @Override
        public Flow.Publisher<Change> createFlowPublisher(long elements) {
            return client.subscriber(SubscriptionRequest.of(String.valueOf(elements), Start.earliest())
                            .until(End.caughtUp()))
                    .listener(QUIET)
                    .prefetchBytes(1024)
                    .changes();
        }

        @Override
        public Flow.Publisher<Change> createFailedFlowPublisher() {
            return createFlowPublisher(-1);
        }
    }
}
