package dev.tailrace.client.internal.rpc;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.MessageLite;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.KnownLength;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One streaming call. The network thread only queues the bytes of responses. It asks for another while the queue is
 * under its limit, so a slow reader fills the HTTP/2 window and the service stops sending.
 */
public final class Call implements AutoCloseable {
    /** What a queued message costs beyond its bytes. */
    private static final int OVERHEAD_BYTES = 64;

    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                if (!(stream instanceof KnownLength)) {
                    return stream.readAllBytes();
                }
                byte[] message = new byte[stream.available()];
                new DataInputStream(stream).readFully(message);
                return message;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    private final ManagedChannel channel;
    private final ClientCall<byte[], byte[]> call;
    private final Stop stop;
    private final Queue<byte[]> queue = new ConcurrentLinkedQueue<>();

    /** The bytes that may still be queued. A message is on order whenever this is above zero. */
    private final AtomicLong room;

    private volatile @Nullable StatusRuntimeException outcome;

    Call(ManagedChannel channel, MethodDescriptor<?, ?> method, MessageLite request, long prefetchBytes, Stop stop) {
        this.channel = channel;
        this.stop = stop;
        room = new AtomicLong(prefetchBytes);
        call = channel.newCall(method.toBuilder(BYTES, BYTES).build(), CallOptions.DEFAULT);
        call.start(new Inbox(), new Metadata());
        call.request(1);
        call.sendMessage(request.toByteArray());
        call.halfClose();
    }

    /**
     * Returns the next response, or null after the last. The patience runs only while this waits, so time spent in a
     * handler never counts against the service.
     *
     * @throws StatusRuntimeException once the responses before a failure were taken
     */
    byte @Nullable [] take(Duration patience) throws InterruptedException {
        if (!stop.await(() -> outcome != null || !queue.isEmpty(), patience)) {
            throw Status.DEADLINE_EXCEEDED
                    .withDescription("nothing arrived for " + patience.toMillis() + " ms")
                    .asRuntimeException();
        }
        byte[] message = queue.poll();
        if (message == null) {
            StatusRuntimeException closed = requireNonNull(outcome);
            if (closed.getStatus().isOk()) {
                return null;
            }
            throw closed;
        }
        long before = room.getAndAdd(cost(message));
        if (before <= 0 && before + cost(message) > 0) {
            call.request(1);
        }
        return message;
    }

    /** Cancels the call. Any thread may do so. */
    @Override
    public void close() {
        channel.shutdownNow();
    }

    private static long cost(byte[] message) {
        return (long) message.length + OVERHEAD_BYTES;
    }

    private final class Inbox extends ClientCall.Listener<byte[]> {
        @Override
        public void onMessage(byte[] message) {
            boolean hasRoom = room.addAndGet(-cost(message)) > 0;
            queue.add(message);
            stop.wake();
            if (hasRoom) {
                call.request(1);
            }
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            outcome = status.asRuntimeException(trailers);
            stop.wake();
        }
    }
}
