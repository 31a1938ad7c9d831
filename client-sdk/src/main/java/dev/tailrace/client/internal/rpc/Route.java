package dev.tailrace.client.internal.rpc;

import com.google.protobuf.MessageLite;
import dev.tailrace.client.Position;
import dev.tailrace.client.SubscriptionRequest;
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
