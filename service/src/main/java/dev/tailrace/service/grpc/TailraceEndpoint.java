package dev.tailrace.service.grpc;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.service.app.Sources;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.ListSourcesRequest;
import dev.tailrace.v1.ListSourcesResponse;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.ListTablesResponse;
import dev.tailrace.v1.MapLsnToTimeRequest;
import dev.tailrace.v1.MapLsnToTimeResponse;
import dev.tailrace.v1.MapTimeToLsnRequest;
import dev.tailrace.v1.MapTimeToLsnResponse;
import dev.tailrace.v1.SubscribeRequest;
import dev.tailrace.v1.TailraceServiceGrpc;
import dev.tailrace.v1.TimeRelation;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** {@code tailrace.v1.TailraceService}, bound by hand so that Subscribe can send bytes that are already encoded. */
@GrpcService
public class TailraceEndpoint implements BindableService {
    private final Sources sources;

    TailraceEndpoint(Sources sources) {
        this.sources = sources;
    }

    @Override
    public ServerServiceDefinition bindService() {
        MethodDescriptor<SubscribeRequest, ?> subscribe = TailraceServiceGrpc.getSubscribeMethod();
        List<ServerMethodDefinition<?, ?>> methods = List.of(
                ServerMethodDefinition.create(
                        subscribe.toBuilder(subscribe.getRequestMarshaller(), new Frames())
                                .build(),
                        ServerCalls.asyncServerStreamingCall(this::subscribe)),
                unary(TailraceServiceGrpc.getListSourcesMethod(), this::listSources),
                unary(TailraceServiceGrpc.getListTablesMethod(), this::listTables),
                unary(TailraceServiceGrpc.getMapTimeToLsnMethod(), this::mapTimeToLsn),
                unary(TailraceServiceGrpc.getMapLsnToTimeMethod(), this::mapLsnToTime));
        ServiceDescriptor.Builder descriptor = ServiceDescriptor.newBuilder(TailraceServiceGrpc.SERVICE_NAME)
                .setSchemaDescriptor(TailraceServiceGrpc.getServiceDescriptor().getSchemaDescriptor());
        methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(service::addMethod);
        return service.build();
    }

    private static <Q, R> ServerMethodDefinition<Q, R> unary(
            MethodDescriptor<Q, R> method, Function<Q, Uni<R>> answer) {
        return ServerMethodDefinition.create(
                method,
                ServerCalls.asyncUnaryCall((request, call) -> serve(
                        Uni.createFrom().deferred(() -> answer.apply(request)).toMulti(), call)));
    }

    private static <T> void serve(Multi<T> responses, StreamObserver<T> call) {
        responses.subscribe(new FlowControl<>((ServerCallStreamObserver<T>) call));
    }

    private void subscribe(SubscribeRequest request, StreamObserver<byte[]> call) {
        serve(
                Multi.createFrom()
                        .deferred(() -> Subscription.open(sources.get(request.getSource()), request, sources.limits())),
                call);
    }

    private Uni<ListSourcesResponse> listSources(ListSourcesRequest request) {
        return Steps.each(
                        List.copyOf(sources.all()),
                        named -> on(
                                named.source(),
                                source -> Steps.just(dev.tailrace.v1.Source.newBuilder()
                                        .setName(source.name())
                                        .setDatabase(named.database())
                                        .setStatus(source.tailer().status())
                                        .build())))
                .map(all -> ListSourcesResponse.newBuilder().addAllSources(all).build());
    }

    private Uni<ListTablesResponse> listTables(ListTablesRequest request) {
        return on(
                        sources.get(request.getSource()),
                        source -> Lookups.tables(
                                source, Selection.ofNames(source.name(), request.getTablesList())::require))
                .map(tables ->
                        ListTablesResponse.newBuilder().addAllTables(tables).build());
    }

    private Uni<MapTimeToLsnResponse> mapTimeToLsn(MapTimeToLsnRequest request) {
        if (!request.hasTime()
                || request.getRelationValue() == 0
                || request.getRelation() == TimeRelation.UNRECOGNIZED) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "A time and a relation are required.");
        }
        Instant time = Messages.instant(request.getTime());
        return on(sources.get(request.getSource()), source -> Lookups.commitNear(source, time, request.getRelation()))
                .map(found -> {
                    MapTimeToLsnResponse.Builder response = MapTimeToLsnResponse.newBuilder();
                    found.map(Messages::point).ifPresent(response::setPoint);
                    return response.build();
                });
    }

    private Uni<MapLsnToTimeResponse> mapLsnToTime(MapLsnToTimeRequest request) {
        Lsn lsn = Lsn.parse(request.getLsn());
        return on(sources.get(request.getSource()), source -> Lookups.commitAt(source, lsn))
                .map(found -> {
                    MapLsnToTimeResponse.Builder response = MapLsnToTimeResponse.newBuilder();
                    found.map(Messages::point).ifPresent(response::setPoint);
                    return response.build();
                });
    }

    private static <T> Uni<T> on(Source source, Function<Source, Uni<T>> work) {
        return Uni.createFrom().<T>deferred(() -> work.apply(source)).runSubscriptionOn(source.loop()::execute);
    }
}
