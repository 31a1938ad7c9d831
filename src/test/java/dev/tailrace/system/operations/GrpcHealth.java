package dev.tailrace.system.operations;

import com.google.common.collect.Iterators;
import com.google.protobuf.Int32Value;
import com.google.protobuf.StringValue;
import dev.tailrace.system.harness.Service;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import java.util.Iterator;

/** {@code grpc.health.v1.Health}, whose messages have the same wire form as these wrappers. */
final class GrpcHealth {
    private static final int SERVING = 1;

    private GrpcHealth() {}

    /** Whether the service is serving: first now, then at each change. The call ends with the current context. */
    static Iterator<Boolean> watch(Service service) {
        return Iterators.transform(
                ClientCalls.blockingServerStreamingCall(
                        service.stub().getChannel(),
                        method("Watch", MethodDescriptor.MethodType.SERVER_STREAMING),
                        service.stub().getCallOptions(),
                        StringValue.of("")),
                status -> status.getValue() == SERVING);
    }

    private static MethodDescriptor<StringValue, Int32Value> method(String name, MethodDescriptor.MethodType type) {
        return MethodDescriptor.newBuilder(
                        ProtoUtils.marshaller(StringValue.getDefaultInstance()),
                        ProtoUtils.marshaller(Int32Value.getDefaultInstance()))
                .setType(type)
                .setFullMethodName("grpc.health.v1.Health/" + name)
                .build();
    }

    static boolean isServing(Service service, String name) {
        Int32Value status = ClientCalls.blockingUnaryCall(
                service.stub().getChannel(),
                method("Check", MethodDescriptor.MethodType.UNARY),
                service.stub().getCallOptions(),
                StringValue.of(name));
        return status.getValue() == SERVING;
    }
}
