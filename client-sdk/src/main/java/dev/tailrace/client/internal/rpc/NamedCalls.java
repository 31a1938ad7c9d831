package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.NamedSubscription;
import dev.tailrace.client.NamedSubscriptions;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.internal.decode.NamedMessages;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.DeleteSubscriptionRequest;
import dev.tailrace.v1.ListSubscriptionsRequest;
import dev.tailrace.v1.NamedSubscriptionServiceGrpc;
import dev.tailrace.v1.ResetSubscriptionRequest;
import dev.tailrace.v1.SubscribeRequest;
import java.util.List;
import java.util.function.Function;

/** The management of named subscriptions, as calls. */
public record NamedCalls(Replicas replicas) implements NamedSubscriptions {
    @Override
    public NamedSubscription create(String name, SubscriptionRequest request, int partitions) {
        if (request.end() != null
                || request.netChanges()
                || !request.snapshotTables().isEmpty()) {
            throw new IllegalArgumentException(
                    "A named subscription has a source, tables and a start, but no end, net changes or snapshot tables.");
        }
        if (partitions < 1) {
            throw new IllegalArgumentException(
                    "A named subscription has at least one partition, not " + partitions + ".");
        }
        SubscribeRequest stream = Requests.subscribe(request, null);
        var message = CreateSubscriptionRequest.newBuilder()
                .setName(name)
                .setSource(stream.getSource())
                .addAllTables(stream.getTablesList())
                .setStart(stream.getStart())
                .setPartitions(partitions)
                .build();
        return NamedMessages.subscription(
                ask(service -> service.createSubscription(message)).getSubscription());
    }

    @Override
    public List<NamedSubscription> list(String source) {
        var message = ListSubscriptionsRequest.newBuilder().setSource(source).build();
        return ask(service -> service.listSubscriptions(message)).getSubscriptionsList().stream()
                .map(NamedMessages::subscription)
                .toList();
    }

    @Override
    public NamedSubscription reset(String name, Start start, String... snapshotTables) {
        return reset(ResetSubscriptionRequest.newBuilder().setStart(Requests.start(start)), name, snapshotTables);
    }

    @Override
    public NamedSubscription snapshot(String name, String... tables) {
        if (tables.length == 0) {
            throw new IllegalArgumentException("Name at least one table to snapshot.");
        }
        return reset(ResetSubscriptionRequest.newBuilder(), name, tables);
    }

    @Override
    public void delete(String name) {
        var message = DeleteSubscriptionRequest.newBuilder().setName(name).build();
        ask(service -> service.deleteSubscription(message));
    }

    private NamedSubscription reset(ResetSubscriptionRequest.Builder from, String name, String[] tables) {
        var message = from.setName(name).addAllSnapshotTables(List.of(tables)).build();
        return NamedMessages.subscription(
                ask(service -> service.resetSubscription(message)).getSubscription());
    }

    private <T> T ask(Function<NamedSubscriptionServiceGrpc.NamedSubscriptionServiceBlockingStub, T> question) {
        return replicas.ask(NamedSubscriptionServiceGrpc::newBlockingStub, question);
    }
}
