package example;

import com.google.protobuf.Empty;
import dev.tailrace.client.End;
import dev.tailrace.client.NotFoundException;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.testing.FakeTailrace;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;

/** An application that uses its own, older protobuf and gRPC, and the SDK as well. */
public final class Application {
    record Boat(int id, String name) {}

    public static void main(String[] args) throws InterruptedException {
        System.out.println("own call: " + firstSource(args[0]));

        var request = SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp());
        try (TailraceClient client = TailraceClient.create(args[0])) {
            client.subscribe(request, change -> System.out.println(change.row().as(Boat.class))).await();
            client.subscribe(request.withTables("Absent"), change -> {}).await();
        } catch (NotFoundException e) {
            System.out.println("stopped: " + e.reason());
        }
        try (FakeTailrace fake = new FakeTailrace()) {
            fake.table("Boat", Boat.class, "id").insert(new Boat(3, "Tern"));
            fake.client().subscribe(request, change -> System.out.println("fake: " + change.row().as(Boat.class))).await();
        }
    }

    /** Calls ListSources without generated code, reading the answer as unknown fields. */
    private static String firstSource(String address) {
        var marshaller = ProtoUtils.marshaller(Empty.getDefaultInstance());
        var method = MethodDescriptor.newBuilder(marshaller, marshaller)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("tailrace.v1.TailraceService/ListSources")
                .build();
        ManagedChannel channel = ManagedChannelBuilder.forTarget(address).usePlaintext().build();
        try {
            Empty answer = ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, Empty.getDefaultInstance());
            return firstField(Empty.parseFrom(firstField(answer))).toStringUtf8();
        } catch (java.io.IOException e) {
            throw new IllegalStateException(e);
        } finally {
            channel.shutdownNow();
        }
    }

    private static com.google.protobuf.ByteString firstField(Empty message) {
        return message.getUnknownFields().getField(1).getLengthDelimitedList().get(0);
    }
}
