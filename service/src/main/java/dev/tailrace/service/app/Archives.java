package dev.tailrace.service.app;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.archive.ArchiveRule;
import dev.tailrace.service.archive.Archiver;
import dev.tailrace.service.catalog.TableName;
import dev.tailrace.service.config.ArchiveSettings;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.history.History;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Follower;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs an archiver for each source that has archive rules. */
@Singleton
public final class Archives {
    private static final Duration HANDOVER_LIMIT = Duration.ofSeconds(2);
    private static final int BATCH_BYTES = 512 * 1024;

    private final Sources sources;
    private final List<Archiver> archivers = new ArrayList<>();

    Archives(Settings settings, ArchiveSettings archive, Sources sources, StateDatabase state, Leases leases) {
        this.sources = sources;
        Checks.require(
                archive.rules().isEmpty() || state.isConfigured(),
                "The archive is kept in the state database. Set tailrace.state.url, .username and .password");
        Duration purgeInterval = Checks.positive(archive.purgeInterval(), "tailrace.archive.purge-interval");
        // A value that is too large to archive is recorded as unavailable, and must not stop the table.
        Limits limits = new Limits(
                settings.heartbeatInterval(),
                BATCH_BYTES,
                settings.inFlightSize().asLongValue(),
                Long.MAX_VALUE);
        new TreeMap<>(archive.rules())
                .entrySet().stream()
                        .map(rule -> ArchiveRule.of(
                                rule.getKey(),
                                rule.getValue(),
                                settings.sources().keySet()))
                        .collect(Collectors.groupingBy(ArchiveRule::source))
                        .forEach((name, rules) -> archivers.add(new Archiver(
                                sources.get(Caller.ANYONE, name),
                                state,
                                leases,
                                limits,
                                rules,
                                table -> changedBy(name, table),
                                purgeInterval)));
    }

    @Produces
    @Singleton
    History history(StateDatabase state, Leases leases, Streams streams, Limits limits) {
        return new History(sources::get, state, leases, streams, limits, this::changedBy);
    }

    private Optional<String> changedBy(String source, TableName table) {
        return sources.all().stream()
                .filter(named -> named.source().name().equals(source))
                .flatMap(named -> named.definition().tables().stream())
                .filter(settings -> settings.table().matches(table))
                .flatMap(settings -> settings.changedBy().stream())
                .findFirst();
    }

    public List<Archiver> archivers() {
        return List.copyOf(archivers);
    }

    Stream<Uni<List<Follower>>> followers(Source source) {
        return archivers.stream().map(archiver -> archiver.followers(source));
    }

    void start(@Observes StartupEvent event) {
        archivers.forEach(Archiver::start);
    }

    /** If a lease cannot be given up in time, it expires. */
    void stop(@Observes @Priority(1) ShutdownEvent event) {
        Steps.each(archivers, Archiver::stop)
                .ifNoItem()
                .after(HANDOVER_LIMIT)
                .fail()
                .onFailure()
                .recoverWithNull()
                .await()
                .indefinitely();
    }
}
