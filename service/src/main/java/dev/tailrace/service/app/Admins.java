package dev.tailrace.service.app;

import static java.util.Objects.requireNonNull;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.admin.Audience;
import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.SourceAdmin;
import dev.tailrace.service.config.Endpoints;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.config.SourceDefinition;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Follower;
import dev.tailrace.service.subscription.Streams;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Each source's administration. Its connections are its own, and open only while it is used. */
@Singleton
@Startup
public final class Admins {
    private static final String APPLICATION = "tailrace-admin";

    private final Sources sources;
    private final Map<String, SourceAdmin> byName = new HashMap<>();

    Admins(
            Sources sources,
            Settings settings,
            Config config,
            Vertx vertx,
            Streams streams,
            NamedSubscriptions named,
            Archives archives) {
        this.sources = sources;
        for (Sources.Named each : sources.all()) {
            Source source = each.source();
            String prefix = SourceDefinition.prefix(source.name());
            Settings.SourceSettings given = requireNonNull(settings.sources().get(source.name()));
            Login reader =
                    new Login(Databases.open(vertx, prefix, Endpoints.of(config, prefix, given, APPLICATION)), prefix);
            Optional<Login> admin = Endpoints.ofAdmin(config, prefix, given, APPLICATION)
                    .map(endpoint -> new Login(Databases.open(vertx, prefix, endpoint), prefix + "admin-"));
            byName.put(
                    source.name(),
                    new SourceAdmin(
                            source,
                            reader,
                            admin,
                            each.definition().tables(),
                            () -> audience(source, streams, named, archives)));
        }
    }

    /** Runs the work on the source's loop, for a caller that administers it. */
    public <T> Uni<T> call(Caller caller, String name, Function<SourceAdmin, Uni<T>> work) {
        Source source = sources.get(caller, name);
        caller.requireAdmin(source.name());
        SourceAdmin admin = requireNonNull(byName.get(source.name()));
        return source.loop()
                .call(() -> Uni.createFrom().deferred(() -> work.apply(admin)).eventually(admin::hangUp));
    }

    private static Uni<Audience> audience(Source source, Streams streams, NamedSubscriptions named, Archives archives) {
        List<Follower> live = streams.followers(source);
        return Steps.each(
                        Stream.concat(Stream.of(named.followers(source.name())), archives.followers(source))
                                .toList(),
                        each -> each)
                .map(stored -> new Audience(
                        Stream.concat(stored.stream().flatMap(List::stream), live.stream())
                                .toList(),
                        Optional.empty()))
                .onFailure(TailraceException.class)
                .recoverWithItem(failure -> new Audience(
                        live,
                        Optional.of("The named subscriptions and the archive are not known. " + failure.getMessage())));
    }
}
