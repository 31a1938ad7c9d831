package dev.tailrace.system.operations;

import com.google.protobuf.Int32Value;
import com.google.protobuf.StringValue;
import dev.tailrace.system.harness.Service;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;

/** {@code grpc.health.v1.Health/Check}, whose messages have the same wire form as these wrappers. */
final class GrpcHealth {
    private static final int SERVING = 1;
    private static final MethodDescriptor<StringValue, Int32Value> CHECK = MethodDescriptor.newBuilder(
                    ProtoUtils.marshaller(StringValue.getDefaultInstance()),
                    ProtoUtils.marshaller(Int32Value.getDefaultInstance()))
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("grpc.health.v1.Health/Check")
            .build();

    private GrpcHealth() {}

    static boolean isServing(Service service, String name) {
        Int32Value status = ClientCalls.blockingUnaryCall(
                service.stub().getChannel(), CHECK, service.stub().getCallOptions(), StringValue.of(name));
        return status.getValue() == SERVING;
    }
}
