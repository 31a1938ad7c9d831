package dev.tailrace.service.grpc;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;

import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.app.Sources;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.selection.Selection;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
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
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;

/** {@code tailrace.v1.TailraceService}. */
@GrpcService
public class TailraceEndpoint implements BindableService {
    private final Sources sources;
    private final Authenticator authenticator;
    private final Streams streams;
    private final Limits limits;

    TailraceEndpoint(Sources sources, Authenticator authenticator, Streams streams, Limits limits) {
        this.sources = sources;
        this.authenticator = authenticator;
        this.streams = streams;
        this.limits = limits;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Binding(TailraceServiceGrpc.getServiceDescriptor(), authenticator)
                .frames(TailraceServiceGrpc.getSubscribeMethod(), this::subscribe)
                .unary(TailraceServiceGrpc.getListSourcesMethod(), this::listSources)
                .unary(TailraceServiceGrpc.getListTablesMethod(), this::listTables)
                .unary(TailraceServiceGrpc.getMapTimeToLsnMethod(), this::mapTimeToLsn)
                .unary(TailraceServiceGrpc.getMapLsnToTimeMethod(), this::mapLsnToTime)
                .build();
    }

    public Multi<byte[]> subscribe(Caller caller, SubscribeRequest request) {
        Source source = sources.get(caller, request.getSource());
        return streams.serve(
                new Subscription(source, request, caller.grants(source.name()), limits),
                caller.toString(),
                caller.expires());
    }

    public Uni<ListSourcesResponse> listSources(Caller caller, ListSourcesRequest request) {
        List<Sources.Named> visible = sources.all().stream()
                .filter(named -> caller.sees(named.source().name()))
                .toList();
        caller.require(!visible.isEmpty(), "see any source");
        return Steps.each(
                        visible,
                        named -> named.source()
                                .loop()
                                .call(() -> Steps.just(dev.tailrace.v1.Source.newBuilder()
                                        .setName(named.source().name())
                                        .setDatabase(
                                                named.definition().endpoint().database())
                                        .setStatus(named.source().tailer().status())
                                        .build())))
                .map(all -> ListSourcesResponse.newBuilder().addAllSources(all).build());
    }

    public Uni<ListTablesResponse> listTables(Caller caller, ListTablesRequest request) {
        Source source = sources.get(caller, request.getSource());
        Grants grants = caller.administers(source.name()) ? Grants.ALL : caller.grants(source.name());
        Selection selection = Selection.ofNames(source.name(), request.getTablesList(), grants);
        return source.loop()
                .call(() -> Lookups.tables(source, selection))
                .map(tables ->
                        ListTablesResponse.newBuilder().addAllTables(tables).build());
    }

    private Uni<MapTimeToLsnResponse> mapTimeToLsn(Caller caller, MapTimeToLsnRequest request) {
        Source source = sources.get(caller, request.getSource());
        if (!request.hasTime()
                || request.getRelationValue() == 0
                || request.getRelation() == TimeRelation.UNRECOGNIZED) {
            throw new TailraceException(ERROR_REASON_INVALID_REQUEST, "A time and a relation are required.");
        }
        Instant time = Messages.instant(request.getTime());
        return source.loop()
                .call(() -> Lookups.commitNear(source, time, request.getRelation()))
                .map(found -> {
                    MapTimeToLsnResponse.Builder response = MapTimeToLsnResponse.newBuilder();
                    found.map(Messages::point).ifPresent(response::setPoint);
                    return response.build();
                });
    }

    private Uni<MapLsnToTimeResponse> mapLsnToTime(Caller caller, MapLsnToTimeRequest request) {
        Source source = sources.get(caller, request.getSource());
        Lsn lsn = Lsn.parse(request.getLsn());
        return source.loop().call(() -> Lookups.commitAt(source, lsn)).map(found -> {
            MapLsnToTimeResponse.Builder response = MapLsnToTimeResponse.newBuilder();
            found.map(Messages::point).ifPresent(response::setPoint);
            return response.build();
        });
    }
}
