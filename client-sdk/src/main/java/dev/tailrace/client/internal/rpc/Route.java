package dev.tailrace.client.internal.rpc;

import com.google.protobuf.MessageLite;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.SubscribeResponse;
import dev.tailrace.v1.TailraceServiceGrpc;
import io.grpc.MethodDescriptor;
import org.jspecify.annotations.Nullable;

/** Which call carries a stream, and what it asks for. The responses must be SubscribeResponse messages. */
public interface Route {
    MethodDescriptor<?, SubscribeResponse> method();

    /** Returns the request, given the last position that an earlier call of this stream gave, if any did. */
    MessageLite request(@Nullable Position resume);

    /** Whether the stream has an end. If not, a call that ends OK was only cut off politely. */
    boolean isBounded();

    /** The stream of a partition, as its lease gives it. */
    record Leased(SubscribeRequest first) implements Route {
        @Override
        public MethodDescriptor<?, SubscribeResponse> method() {
            return TailraceServiceGrpc.getSubscribeMethod();
        }

        @Override
        public MessageLite request(@Nullable Position resume) {
            return resume == null
                    ? first
                    : first.toBuilder()
                            .setStart(Requests.start(Start.after(resume)))
                            .clearSnapshotTables()
                            .build();
        }

        @Override
        public boolean isBounded() {
            return false;
        }
    }

    /** The plain Subscribe call. */
    record Subscribe(SubscriptionRequest subscription) implements Route {
        @Override
        public MethodDescriptor<?, SubscribeResponse> method() {
            return TailraceServiceGrpc.getSubscribeMethod();
        }

        @Override
        public MessageLite request(@Nullable Position resume) {
            return Requests.subscribe(subscription, resume);
        }

        @Override
        public boolean isBounded() {
            return subscription.end() != null;
        }
    }
}
