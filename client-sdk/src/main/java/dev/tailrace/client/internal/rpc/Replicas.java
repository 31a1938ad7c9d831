package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.UnavailableException;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.AbstractStub;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * The service as a client sees it.
 *
 * @param timeout for a look-up, or for the first message of a stream
 */
public record Replicas(List<Endpoint> endpoints, Duration timeout, Backoff backoff) {
    public <T> T ask(Function<TailraceServiceGrpc.TailraceServiceBlockingStub, T> question) {
        return ask(TailraceServiceGrpc::newBlockingStub, question);
    }

    /** Makes a unary call on one endpoint after another, until one is available. */
    public <S extends AbstractStub<S>, T> T ask(Function<Channel, S> stubs, Function<S, T> question) {
        for (Iterator<Endpoint> rest = endpoints.iterator(); ; ) {
            try {
                return ask(rest.next(), stubs, question);
            } catch (UnavailableException e) {
                if (!rest.hasNext()) {
                    throw e;
                }
            }
        }
    }

    /** The delay grows once for each round of the endpoints, so that failing over is quick. */
    Duration delay(int earlierFailures) {
        return backoff.delay(
                earlierFailures / endpoints.size(), ThreadLocalRandom.current().nextDouble());
    }

    private <S extends AbstractStub<S>, T> T ask(
            Endpoint endpoint, Function<Channel, S> stubs, Function<S, T> question) {
        ManagedChannel channel = endpoint.open();
        try {
            return question.apply(stubs.apply(channel).withDeadlineAfter(timeout));
        } catch (StatusRuntimeException e) {
            throw Failures.of(e, endpoint.name(), false);
        } finally {
            channel.shutdownNow();
        }
    }
}
