package dev.tailrace.client.internal;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.History;
import dev.tailrace.client.LogPoint;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.NamedSubscriptions;
import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.Subscriber;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableInfo;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.TimeRelation;
import dev.tailrace.client.admin.Admin;
import dev.tailrace.client.internal.decode.Messages;
import dev.tailrace.client.internal.rpc.Backoff;
import dev.tailrace.client.internal.rpc.Endpoint;
import dev.tailrace.client.internal.rpc.NamedCalls;
import dev.tailrace.client.internal.rpc.Replicas;
import dev.tailrace.client.internal.rpc.Requests;
import dev.tailrace.v1.ListSourcesRequest;
import dev.tailrace.v1.ListTablesRequest;
import dev.tailrace.v1.MapLsnToTimeRequest;
import dev.tailrace.v1.MapTimeToLsnRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The client: look-ups, and the subscriptions that it must close. */
public final class DefaultClient implements TailraceClient {
    private final Replicas replicas;
    private final Set<Subscription> running = new HashSet<>();
    private boolean closed;

    public DefaultClient(List<Endpoint> endpoints, Duration timeout, Backoff backoff) {
        replicas = new Replicas(endpoints, timeout, backoff);
    }

    @Override
    public Subscriber subscriber(SubscriptionRequest request) {
        return new DefaultSubscriber(this, new Target.Stream(requireNonNull(request, "request")));
    }

    @Override
    public Subscriber worker(String subscription) {
        return new DefaultSubscriber(this, new Target.Group(requireNonNull(subscription, "subscription")));
    }

    @Override
    public NamedSubscriptions subscriptions() {
        return new NamedCalls(replicas);
    }

    @Override
    public List<SourceInfo> listSources() {
        return replicas
                .ask(service -> service.listSources(ListSourcesRequest.getDefaultInstance()))
                .getSourcesList()
                .stream()
                .map(Messages::source)
                .toList();
    }

    @Override
    public List<TableInfo> listTables(String source, String... tables) {
        var request = ListTablesRequest.newBuilder()
                .setSource(source)
                .addAllTables(List.of(tables))
                .build();
        return replicas.ask(service -> service.listTables(request)).getTablesList().stream()
                .map(Messages::table)
                .toList();
    }

    @Override
    public Optional<LogPoint> timeToLsn(String source, Instant time, TimeRelation relation) {
        var request = MapTimeToLsnRequest.newBuilder()
                .setSource(source)
                .setTime(Requests.timestamp(time))
                .setRelation(dev.tailrace.v1.TimeRelation.valueOf("TIME_RELATION_" + relation))
                .build();
        return Messages.point(
                replicas.ask(service -> service.mapTimeToLsn(request)).getPoint());
    }

    @Override
    public Optional<Instant> lsnToTime(String source, Lsn lsn) {
        var request = MapLsnToTimeRequest.newBuilder()
                .setSource(source)
                .setLsn(lsn.text())
                .build();
        return Messages.point(
                        replicas.ask(service -> service.mapLsnToTime(request)).getPoint())
                .map(LogPoint::time);
    }

    @Override
    public Admin admin(String source) {
        return new DefaultAdmin(replicas, requireNonNull(source, "source"));
    }

    @Override
    public History history(String source) {
        return new DefaultHistory(replicas, requireNonNull(source, "source"));
    }

    @Override
    public void close() {
        List<Subscription> all = shut();
        all.forEach(Subscription::cancel);
        all.forEach(Subscription::close);
    }

    Replicas replicas() {
        return replicas;
    }

    synchronized <T extends Task> T start(T run) {
        if (closed) {
            throw new IllegalStateException("The client is closed.");
        }
        running.add(run);
        run.whenOver((reachedEnd, failure) -> forget(run));
        run.start();
        return run;
    }

    private synchronized void forget(Task run) {
        running.remove(run);
    }

    private synchronized List<Subscription> shut() {
        closed = true;
        return List.copyOf(running);
    }
}
