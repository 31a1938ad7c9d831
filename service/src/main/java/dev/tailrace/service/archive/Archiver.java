package dev.tailrace.service.archive;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_LEASE_LOST;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_NOT_FOUND;

import dev.tailrace.service.catalog.Grants;
import dev.tailrace.service.catalog.Instance;
import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Follower;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Archives one source while this replica holds its lease, which is a consumer group's lease with one partition. It runs
 * on the state database's loop.
 */
public final class Archiver {
    private static final Logger LOG = Logger.getLogger(Archiver.class);

    private final Source source;
    private final StateDatabase state;
    private final Leases leases;
    private final Limits limits;
    private final List<ArchiveRule> rules;
    private final Function<TableName, Optional<String>> changedBy;
    private final Duration purgeInterval;
    private final String group;
    private final String worker = UUID.randomUUID().toString();

    private final Map<String, Cancellable> running = new HashMap<>();
    private final Map<String, String> troubles = new HashMap<>();
    private Optional<Writes> writes = Optional.empty();
    private Cancellable timer = () -> {};
    private long purgeDue;
    private long joins;
    private boolean stopped;

    public Archiver(
            Source source,
            StateDatabase state,
            Leases leases,
            Limits limits,
            List<ArchiveRule> rules,
            Function<TableName, Optional<String>> changedBy,
            Duration purgeInterval) {
        this.source = source;
        this.state = state;
        this.leases = leases;
        this.limits = limits;
        this.rules = rules;
        this.changedBy = changedBy;
        this.purgeInterval = purgeInterval;
        group = group(source);
        purgeDue = state.loop().nanos();
    }

    /** How far each table that a rule covers is archived, whichever replica does the work. */
    public Uni<List<Follower>> followers(Source of) {
        if (!of.equals(source)) {
            return Steps.just(List.of());
        }
        return state.run(sql -> Spans.ofSource(sql, source.name()))
                .map(tables -> tables.entrySet().stream()
                        .filter(table -> ArchiveRule.forTable(
                                        rules, NamePattern.parse(table.getKey()).asTyped())
                                .isPresent())
                        .map(table -> new Follower(
                                "archive of " + table.getKey(),
                                List.of(TableSelection.newBuilder()
                                        .setTable(table.getKey())
                                        .build()),
                                Grants.ALL,
                                Optional.of(table.getValue()
                                        .get(table.getValue().size() - 1)
                                        .to()
                                        .lsn())))
                        .toList());
    }

    /** How far each table that is captured and has a span is behind capture, whichever replica does the work. */
    public Uni<Map<String, Duration>> lags() {
        return state.run(sql -> Spans.ofSource(sql, source.name()))
                .chain(tables -> source.loop()
                        .call(() -> Steps.just(archivable().stream()
                                .map(Instance::table)
                                .filter(table ->
                                        ArchiveRule.forTable(rules, table).isPresent())
                                .flatMap(table -> tables.getOrDefault(table.toString(), List.of()).stream())
                                .collect(Collectors.toMap(
                                        span -> span.keys().table(),
                                        span -> Duration.between(
                                                span.to().time(),
                                                source.tailer().head().committed()),
                                        (older, newer) -> newer)))));
    }

    public Source source() {
        return source;
    }

    /** The name of the source's lease. No subscription's name has a slash. */
    public static String group(Source source) {
        return "archive/" + source.name().toLowerCase(Locale.ROOT);
    }

    public void start() {
        state.loop().execute(this::renew);
    }

    /** Gives the lease up, so that another replica need not wait for it to expire. */
    public Uni<Void> stop() {
        return state.loop().call(() -> {
            stopped = true;
            timer.cancel();
            hold(Optional.empty());
            return leases.join(group, worker, ++joins, Set.of(), true).replaceWithVoid();
        });
    }

    private void renew() {
        Optional<Long> token = writes.map(Writes::token);
        (token.isPresent() ? Steps.done() : leases.ensure(group))
                .chain(() ->
                        leases.join(group, worker, ++joins, token.map(Set::of).orElse(Set.of()), false))
                .invoke(held -> hold(held.stream()
                        .filter(lease -> !lease.surrender() && !stopped)
                        .findFirst()
                        .map(Leases.Held::token)))
                .chain(() -> source.loop().call(() -> Steps.just(archivable())))
                .emitOn(state.loop()::execute)
                .invoke(instances -> writes.ifPresent(held -> work(held, instances)))
                .eventually(() -> {
                    if (!stopped) {
                        timer = state.loop().schedule(leases.renewalInterval(), this::renew);
                    }
                })
                .subscribe()
                .with(_ -> troubles.remove("its lease"), failure -> report("its lease", failure));
    }

    private void hold(Optional<Long> next) {
        if (!next.equals(writes.map(Writes::token))) {
            writes = next.map(token -> new Writes(state, leases, group, token));
            List.copyOf(running.values()).forEach(Cancellable::cancel);
            running.clear();
            LOG.infof(
                    "This replica %s source '%s'.",
                    next.isPresent() ? "archives" : "no longer archives", source.name());
        }
    }

    /** On the source's loop. A table is taken up once capture has reached it. */
    private List<Instance> archivable() {
        Lsn head = source.tailer().head().lsn();
        return source.lastCatalog().stream()
                .flatMap(catalog -> catalog.tables().stream())
                .filter(table -> !table.hidden() && table.covers(head))
                .map(table -> table.instanceAt(head))
                .toList();
    }

    private void work(Writes held, List<Instance> instances) {
        for (Instance instance : instances) {
            ArchiveRule.forTable(rules, instance.table())
                    .ifPresent(rule -> keepRunning(
                            instance.table().toString(),
                            () -> new TableArchiver(
                                            source, held, limits, instance, rule, changedBy.apply(instance.table()))
                                    .run()));
        }
        rules.stream()
                .flatMap(rule -> rule.tables().stream())
                .filter(name -> !name.isPattern()
                        && instances.stream().map(Instance::table).noneMatch(name::matches))
                .forEach(name -> report(
                        name.toString(),
                        new TailraceException(ERROR_REASON_TABLE_NOT_FOUND, "No such table is captured yet.")));
        if (state.loop().nanos() - purgeDue >= 0) {
            keepRunning(
                    "its purge",
                    () -> Purge.run(held, source.name(), rules, Instant.now())
                            .emitOn(state.loop()::execute)
                            .invoke(() -> purgeDue = state.loop().nanos() + purgeInterval.toNanos()));
        }
    }

    /** Work that ends or fails is begun afresh, from what is stored, after a later renewal. */
    private void keepRunning(String name, Supplier<Uni<Void>> work) {
        if (!running.containsKey(name)) {
            running.put(
                    name,
                    state.loop()
                            .call(() -> Steps.done())
                            .chain(work::get)
                            .emitOn(state.loop()::execute)
                            .onItemOrFailure()
                            .invoke(() -> running.remove(name))
                            .subscribe()
                            .with(_ -> troubles.remove(name), failure -> report(name, failure)));
        }
    }

    private void report(String what, Throwable failure) {
        if (failure instanceof TailraceException known && known.reason() == ERROR_REASON_LEASE_LOST) {
            // The next renewal finds that out, and logs it.
            return;
        }
        String message = String.valueOf(failure.getMessage());
        if (!message.equals(troubles.put(what, message))) {
            LOG.warn(
                    "The archive of source '" + source.name() + "' is held up at " + what + ", and keeps trying. "
                            + message,
                    failure instanceof TailraceException ? null : failure);
        }
    }
}
