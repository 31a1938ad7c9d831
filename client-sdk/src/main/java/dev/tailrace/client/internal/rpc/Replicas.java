package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.UnavailableException;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/**
 * The service as a client sees it.
 *
 * @param timeout for a look-up, or for the first message of a stream
 */
public record Replicas(List<Endpoint> endpoints, Duration timeout, Backoff backoff) {
    /** Makes a unary call on one endpoint after another, until one is available. */
    public <T> T ask(Function<TailraceServiceGrpc.TailraceServiceBlockingStub, T> question) {
        for (Iterator<Endpoint> rest = endpoints.iterator(); ; ) {
            try {
                return ask(rest.next(), question);
            } catch (UnavailableException e) {
                if (!rest.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private <T> T ask(Endpoint endpoint, Function<TailraceServiceGrpc.TailraceServiceBlockingStub, T> question) {
        ManagedChannel channel = endpoint.open();
        try {
            return question.apply(TailraceServiceGrpc.newBlockingStub(channel).withDeadlineAfter(timeout));
        } catch (StatusRuntimeException e) {
            throw Failures.of(e, endpoint.name(), false);
        } finally {
            channel.shutdownNow();
        }
    }
}
