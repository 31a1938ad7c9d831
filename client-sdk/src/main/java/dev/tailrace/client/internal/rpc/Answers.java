package dev.tailrace.client.internal.rpc;

import com.google.protobuf.MessageLite;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.UnavailableException;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import org.jspecify.annotations.Nullable;

/** The responses of one call that is not resumed, from the first endpoint that is available. */
public final class Answers implements AutoCloseable {
    private static final long PREFETCH_BYTES = 4 << 20;

    private final Replicas replicas;
    private final MethodDescriptor<?, ?> method;
    private final MessageLite request;
    private int endpoint;
    private Call call;
    private boolean began;

    public Answers(Replicas replicas, MethodDescriptor<?, ?> method, MessageLite request) {
        this.replicas = replicas;
        this.method = method;
        this.request = request;
        call = open();
    }

    private Call open() {
        return new Call(replicas.endpoints().get(endpoint).open(), method, request, PREFETCH_BYTES, new Stop());
    }

    /** Returns the next response, or null after the last. */
    public byte @Nullable [] next() throws InterruptedException {
        try {
            byte[] response = call.take(replicas.timeout());
            began = true;
            return response;
        } catch (StatusRuntimeException e) {
            TailraceException failure =
                    Failures.of(e, replicas.endpoints().get(endpoint).name(), began);
            if (began
                    || !(failure instanceof UnavailableException)
                    || endpoint + 1 == replicas.endpoints().size()) {
                throw failure;
            }
            call.close();
            endpoint++;
            call = open();
            return next();
        }
    }

    @Override
    public void close() {
        call.close();
    }
}
