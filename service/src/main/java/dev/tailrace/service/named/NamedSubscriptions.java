package dev.tailrace.service.named;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_POSITION;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_INVALID_REQUEST;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SUBSCRIPTION_EXISTS;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SUBSCRIPTION_NOT_FOUND;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.feed.LogFeed;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Position;
import dev.tailrace.service.position.PositionFormat;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.subscription.Follower;
import dev.tailrace.service.subscription.Subscription;
import dev.tailrace.v1.AcknowledgeRequest;
import dev.tailrace.v1.CreateSubscriptionRequest;
import dev.tailrace.v1.JoinRequest;
import dev.tailrace.v1.JoinResponse;
import dev.tailrace.v1.Lease;
import dev.tailrace.v1.NamedSubscription;
import dev.tailrace.v1.ResetSubscriptionRequest;
import dev.tailrace.v1.Start;
import dev.tailrace.v1.SubscribeRequest;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Subscriptions whose positions the service keeps. One is read by its creator, and managed by its source's administrators too. */
public final class NamedSubscriptions {
    private static final int MAX_WORKER_LENGTH = 100;

    private final SubscriptionStore store;
    private final Leases leases;
    private final BiFunction<Caller, String, Source> sources;
    private final Function<String, Optional<Caller>> callers;

    /** The last argument finds a caller of the settings by its name. */
    public NamedSubscriptions(
            SubscriptionStore store,
            Leases leases,
            BiFunction<Caller, String, Source> sources,
            Function<String, Optional<Caller>> callers) {
        this.store = store;
        this.leases = leases;
        this.sources = sources;
        this.callers = callers;
    }

    public Uni<NamedSubscription> create(Caller caller, CreateSubscriptionRequest request) {
        Source source = sources.apply(caller, request.getSource());
        Grants grants = caller.grants(source.name());
        Definition wanted = new Definition(
                caller.name(),
                request.toBuilder()
                        .setName(Definition.name(request.getName()))
                        .setSource(source.name())
                        .setPartitions(request.getPartitions() == 0 ? 1 : request.getPartitions())
                        .clearStart()
                        .build(),
                Definition.newVersion());
        return store.find(wanted.name())
                .call(existing -> existing.isPresent()
                        ? Steps.done()
                        : startAll(source, grants, wanted, request.getStart(), List.of())
                                .chain(starts -> store.add(wanted, sql -> leases.create(sql, wanted.name(), starts))))
                .chain(() -> store.find(wanted.name()))
                .chain(stored -> describe(
                        caller,
                        stored.filter(wanted::isSameAs)
                                .orElseThrow(() -> new TailraceException(
                                        ERROR_REASON_SUBSCRIPTION_EXISTS,
                                        "A subscription named '" + wanted.name()
                                                + "' exists, with another owner, source, tables or"
                                                + " number of partitions. Use another name, or delete that one."))));
    }

    public Uni<List<NamedSubscription>> list(Caller caller, String source) {
        Optional<String> only = Optional.of(source)
                .filter(name -> !name.isBlank())
                .map(name -> sources.apply(caller, name).name());
        caller.require(caller.seesAny(), "see any source");
        return store.all()
                .chain(all -> Steps.each(
                        all.stream()
                                .filter(each -> each.isOpenTo(caller)
                                        && only.map(each.source()::equalsIgnoreCase)
                                                .orElse(true))
                                .toList(),
                        each -> describe(caller, each)));
    }

    /** Like delete and join, it begins again if another call has reset or replaced the subscription meanwhile. */
    public Uni<NamedSubscription> reset(Caller caller, ResetSubscriptionRequest request) {
        return find(caller, request.getName()).chain(definition -> {
            Source source = sources.apply(caller, definition.source());
            Grants grants = grantsOfOwner(definition);
            List<String> tables = request.getSnapshotTablesList();
            Uni<List<Start>> starts = request.hasStart() || tables.isEmpty()
                    ? startAll(source, grants, definition, request.getStart(), tables)
                    : stored(definition)
                            .chain(partitions -> Steps.each(
                                    partitions,
                                    each -> resolve(
                                            source,
                                            grants,
                                            definition.stream(each.partition(), each.start())
                                                    .addAllSnapshotTables(tables)
                                                    .build())));
            return starts.chain(all -> store.alter(definition, sql -> leases.restart(sql, definition.name(), all)))
                    .chain(done -> done ? describe(caller, definition) : reset(caller, request));
        });
    }

    /** They decide the tables that a pattern matches for the workers, and so which positions those can resume from. */
    private Grants grantsOfOwner(Definition definition) {
        return callers.apply(definition.owner())
                .orElseThrow(() -> new TailraceException(
                        ERROR_REASON_INVALID_REQUEST,
                        "The owner of '%s', '%s', is no longer a caller, so nobody can work on it. Delete it, and create it again."
                                .formatted(definition.name(), definition.owner())))
                .grants(definition.source());
    }

    public Uni<Void> delete(Caller caller, String name) {
        return find(caller, name)
                .chain(definition -> store.remove(definition, sql -> leases.remove(sql, definition.name())))
                .chain(done -> done ? Steps.done() : delete(caller, name));
    }

    public Uni<JoinResponse> join(Caller caller, JoinRequest request) {
        return findToRead(caller, request.getName()).chain(definition -> {
            String worker = request.getWorker().strip();
            if (worker.isEmpty() || worker.length() > MAX_WORKER_LENGTH) {
                throw new TailraceException(
                        ERROR_REASON_INVALID_REQUEST, "A worker's name has 1 to " + MAX_WORKER_LENGTH + " characters.");
            }
            return leases.join(
                            definition.name(),
                            worker,
                            request.getSequence(),
                            Set.copyOf(request.getHeldList()),
                            request.getLeaving())
                    .chain(held -> areOf(definition, held)
                            .chain(same -> same ? Steps.just(answer(definition, held)) : join(caller, request)));
        });
    }

    /** A new lease's start must not be paired with the tables of an earlier subscription of that name. */
    private Uni<Boolean> areOf(Definition definition, List<Leases.Held> held) {
        return held.stream().allMatch(each -> each.start().isEmpty())
                ? Steps.just(true)
                : store.find(definition.name()).map(Optional.of(definition)::equals);
    }

    private JoinResponse answer(Definition definition, List<Leases.Held> held) {
        return JoinResponse.newBuilder()
                .addAllLeases(held.stream().map(each -> lease(definition, each)).toList())
                .setLeaseDuration(Messages.duration(leases.duration()))
                .setRenewAfter(Messages.duration(leases.renewalInterval()))
                .build();
    }

    public Uni<Void> acknowledge(Caller caller, AcknowledgeRequest request) {
        return findToRead(caller, request.getName()).chain(definition -> {
            int partition = request.getPartition();
            Position.Context context =
                    PositionFormat.parse(request.getPosition()).context();
            if (context.source() != LogFeed.sourceHash(definition.source())
                    || context.selection() != definition.selectionHash(partition)) {
                throw new TailraceException(
                        ERROR_REASON_INVALID_POSITION,
                        "The position is not from partition %d of '%s'. Acknowledge only what Lease.request streams."
                                .formatted(partition, definition.name()));
            }
            return store.state()
                    .run(sql -> leases.save(
                            sql,
                            definition.name(),
                            partition,
                            request.getToken(),
                            request.getPosition().strip()));
        });
    }

    /** Each subscription of the source, at its slowest partition. */
    public Uni<List<Follower>> followers(String source) {
        return !store.state().isConfigured()
                ? Steps.just(List.of())
                : store.all()
                        .chain(all -> Steps.each(
                                all.stream()
                                        .filter(each -> source.equalsIgnoreCase(each.source()))
                                        .toList(),
                                each -> stored(each).map(partitions -> follower(each, partitions))));
    }

    private static Follower follower(Definition definition, List<Leases.Stored> partitions) {
        return new Follower(
                "subscription " + definition.name(),
                definition.request().getTablesList(),
                Grants.ALL,
                partitions.stream()
                        .map(Leases.Stored::start)
                        .filter(Start::hasPosition)
                        .map(start -> Follower.reached(PositionFormat.parse(start.getPosition())))
                        .min(Comparator.naturalOrder()));
    }

    private static Lease lease(Definition definition, Leases.Held held) {
        Lease.Builder lease = Lease.newBuilder()
                .setPartition(held.partition())
                .setToken(held.token())
                .setSurrender(held.surrender());
        held.start().ifPresent(start -> lease.setRequest(definition.stream(held.partition(), start)));
        return lease.build();
    }

    /** One start for all partitions, each under its own selection. */
    private static Uni<List<Start>> startAll(
            Source source, Grants grants, Definition definition, Start start, List<String> snapshotTables) {
        return resolve(
                        source,
                        grants,
                        definition.stream(0, start)
                                .addAllSnapshotTables(snapshotTables)
                                .build())
                .map(first -> IntStream.range(0, definition.partitions())
                        .mapToObj(partition ->
                                first.hasPosition() ? moved(first, definition.selectionHash(partition)) : first)
                        .toList());
    }

    private static Start moved(Start start, int selection) {
        Position at = PositionFormat.parse(start.getPosition());
        Position.Context context = at.context();
        return start(new Position(
                new Position.Context(context.source(), selection, context.roster(), context.task()), at.cursor()));
    }

    private static Uni<Start> resolve(Source source, Grants grants, SubscribeRequest request) {
        return Subscription.startOf(source, request, grants)
                .map(position -> position.map(NamedSubscriptions::start).orElse(request.getStart()));
    }

    private static Start start(Position position) {
        return Start.newBuilder().setPosition(PositionFormat.format(position)).build();
    }

    private Uni<Definition> find(Caller caller, String typed) {
        caller.require(caller.seesAny(), "see any source");
        String name = Definition.name(typed);
        return store.find(name).map(found -> {
            Definition definition = found.orElseThrow(() -> new TailraceException(
                    ERROR_REASON_SUBSCRIPTION_NOT_FOUND, "There is no subscription '" + name + "'. Create it first."));
            caller.require(definition.isOpenTo(caller), "use the subscription '" + name + "'");
            return definition;
        });
    }

    private Uni<Definition> findToRead(Caller caller, String typed) {
        return find(caller, typed)
                .invoke(definition -> caller.require(
                        definition.isReadBy(caller), "work on the subscription '" + definition.name() + "'"));
    }

    private Uni<List<Leases.Stored>> stored(Definition definition) {
        return store.state().run(sql -> leases.read(sql, definition.name()));
    }

    private Uni<NamedSubscription> describe(Caller caller, Definition definition) {
        return stored(definition)
                .chain(partitions -> Lag.describe(configured(definition.source()), partitions))
                .map(partitions -> NamedSubscription.newBuilder()
                        .setName(definition.name())
                        .setSource(definition.source())
                        .addAllTables(definition.request().getTablesList())
                        .setOwner(definition.owner())
                        .addAllPartitions(
                                definition.isReadBy(caller)
                                        ? partitions
                                        : partitions.stream()
                                                .map(each -> each.toBuilder()
                                                        .clearPosition()
                                                        .build())
                                                .toList())
                        .build());
    }

    private Optional<Source> configured(String name) {
        try {
            return Optional.of(sources.apply(Caller.ANYONE, name));
        } catch (TailraceException removed) {
            return Optional.empty();
        }
    }
}
