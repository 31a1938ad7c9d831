package dev.tailrace.service.grpc;

import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getAcknowledgeMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getCreateSubscriptionMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getDeleteSubscriptionMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getJoinMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getListSubscriptionsMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getResetSubscriptionMethod;
import static dev.tailrace.v1.NamedSubscriptionServiceGrpc.getServiceDescriptor;

import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.v1.AcknowledgeResponse;
import dev.tailrace.v1.CreateSubscriptionResponse;
import dev.tailrace.v1.DeleteSubscriptionResponse;
import dev.tailrace.v1.ListSubscriptionsResponse;
import dev.tailrace.v1.ResetSubscriptionResponse;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;

/** {@code tailrace.v1.NamedSubscriptionService}. */
@GrpcService
public class NamedSubscriptionEndpoint implements BindableService {
    private final NamedSubscriptions named;
    private final Authenticator authenticator;

    NamedSubscriptionEndpoint(NamedSubscriptions named, Authenticator authenticator) {
        this.named = named;
        this.authenticator = authenticator;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Binding(getServiceDescriptor(), authenticator)
                .unary(
                        getCreateSubscriptionMethod(),
                        (caller, request) -> named.create(caller, request)
                                .map(made -> CreateSubscriptionResponse.newBuilder()
                                        .setSubscription(made)
                                        .build()))
                .unary(
                        getListSubscriptionsMethod(),
                        (caller, request) -> named.list(caller, request.getSource())
                                .map(all -> ListSubscriptionsResponse.newBuilder()
                                        .addAllSubscriptions(all)
                                        .build()))
                .unary(
                        getResetSubscriptionMethod(),
                        (caller, request) -> named.reset(caller, request)
                                .map(reset -> ResetSubscriptionResponse.newBuilder()
                                        .setSubscription(reset)
                                        .build()))
                .unary(
                        getDeleteSubscriptionMethod(),
                        (caller, request) -> named.delete(caller, request.getName())
                                .replaceWith(DeleteSubscriptionResponse.getDefaultInstance()))
                .routine(getJoinMethod(), named::join)
                .routine(
                        getAcknowledgeMethod(),
                        (caller, request) -> named.acknowledge(caller, request)
                                .replaceWith(AcknowledgeResponse.getDefaultInstance()))
                .build();
    }
}
