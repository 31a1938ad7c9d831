package dev.tailrace.service.grpc;

import com.google.protobuf.Message;
import dev.tailrace.service.access.AccessLog;
import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.access.Credentials;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Binds the methods of a gRPC service. Each gets an identified caller, an entry in the access log, flow control, and
 * the mapping of its failures. A method's function may be called on any thread.
 */
public final class Binding {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final ServiceDescriptor generated;
    private final Authenticator authenticator;
    private final List<ServerMethodDefinition<?, ?>> methods = new ArrayList<>();

    public Binding(ServiceDescriptor generated, Authenticator authenticator) {
        this.generated = generated;
        this.authenticator = authenticator;
    }

    public <Q extends Message, R> Binding unary(MethodDescriptor<Q, R> method, BiFunction<Caller, Q, Uni<R>> answer) {
        return add(
                method,
                false,
                (caller, request) -> answer.apply(caller, request).toMulti());
    }

    /** For a call that is made all the time, and is logged only when it is denied. */
    public <Q extends Message, R> Binding routine(MethodDescriptor<Q, R> method, BiFunction<Caller, Q, Uni<R>> answer) {
        return add(
                method, true, (caller, request) -> answer.apply(caller, request).toMulti());
    }

    public <Q extends Message, R> Binding stream(
            MethodDescriptor<Q, R> method, BiFunction<Caller, Q, Multi<R>> answer) {
        return add(method, false, answer);
    }

    /** For a stream of messages that are already encoded. */
    public <Q extends Message> Binding frames(
            MethodDescriptor<Q, ?> method, BiFunction<Caller, Q, Multi<byte[]>> answer) {
        return stream(
                method.toBuilder(method.getRequestMarshaller(), new Frames()).build(), answer);
    }

    public ServerServiceDefinition build() {
        ServiceDescriptor.Builder descriptor =
                ServiceDescriptor.newBuilder(generated.getName()).setSchemaDescriptor(generated.getSchemaDescriptor());
        methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(service::addMethod);
        return service.build();
    }

    private <Q extends Message, R> Binding add(
            MethodDescriptor<Q, R> method, boolean routine, BiFunction<Caller, Q, Multi<R>> answer) {
        ServerCallHandler<Q, R> handler = (call, headers) -> ServerCalls.<Q, R>asyncServerStreamingCall(
                        (request, responses) -> serve(call, headers, request, routine, answer, responses))
                .startCall(call, headers);
        methods.add(ServerMethodDefinition.create(method, handler));
        return this;
    }

    private <Q extends Message, R> void serve(
            ServerCall<Q, R> call,
            Metadata headers,
            Q request,
            boolean routine,
            BiFunction<Caller, Q, Multi<R>> answer,
            StreamObserver<R> responses) {
        AccessLog log = new AccessLog(
                String.valueOf(call.getMethodDescriptor().getBareMethodName()),
                String.valueOf(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)),
                RequestSummary.of(request));
        authenticator
                .identify(new Credentials(
                        headers.get(AUTHORIZATION), call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION)))
                .invoke(caller -> log.identified(caller, routine))
                .onItem()
                .transformToMulti(caller -> answer.apply(caller, request))
                .onFailure()
                .invoke(log::failed)
                .subscribe(new FlowControl<>((ServerCallStreamObserver<R>) responses));
    }
}
