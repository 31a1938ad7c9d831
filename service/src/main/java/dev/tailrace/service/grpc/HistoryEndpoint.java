package dev.tailrace.service.grpc;

import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.history.History;
import dev.tailrace.v1.HistoryServiceGrpc;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;

/** {@code tailrace.v1.HistoryService}. */
@GrpcService
public class HistoryEndpoint implements BindableService {
    private final History history;
    private final Authenticator authenticator;

    HistoryEndpoint(History history, Authenticator authenticator) {
        this.history = history;
        this.authenticator = authenticator;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Binding(HistoryServiceGrpc.getServiceDescriptor(), authenticator)
                .stream(HistoryServiceGrpc.getGetHistoryMethod(), history::history)
                        .unary(HistoryServiceGrpc.getGetRowAsOfMethod(), history::asOf)
                        .unary(HistoryServiceGrpc.getListArchiveMethod(), history::archive)
                        .unary(HistoryServiceGrpc.getEraseRowMethod(), history::erase)
                        .build();
    }
}
