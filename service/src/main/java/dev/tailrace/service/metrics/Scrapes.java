package dev.tailrace.service.metrics;

import dev.tailrace.service.app.Archives;
import dev.tailrace.service.app.Sources;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.config.SourceDefinition;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Brings the meters up to date when they are scraped, so that they cost nothing while nobody looks. */
@Singleton
final class Scrapes {
    private static final int AFTER_ACCESS_CONTROL = 50;

    /** Past this, a scrape gets the older values of whatever is waiting on a database. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final List<Sampler> samplers = new CopyOnWriteArrayList<>();

    void watchReplica(
            @Observes StartupEvent event, MeterRegistry registry, Settings settings, Streams streams, Limits limits) {
        gauge(registry, "subscribers", "Open streams", streams::count);
        gauge(registry, "subscribers.limit", "The most streams that this replica admits", settings::maxSubscribers);
        gauge(registry, "in.flight.bytes", "Bytes made for subscribers that they have not taken", limits::inFlight);
    }

    void watchSources(
            @Observes StartupEvent event,
            MeterRegistry registry,
            Settings settings,
            Sources sources,
            StateDatabase state,
            Archives archives,
            NamedSubscriptions subscriptions) {
        Map<String, SourceMeters> meters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Sources.Named each : sources.all()) {
            String name = each.source().name();
            Duration retention =
                    Objects.requireNonNull(settings.sources().get(name)).retention();
            Checks.require(retention.toMinutes() > 0, SourceDefinition.prefix(name) + "retention must be at least 1m");
            meters.put(name, new SourceMeters(registry, each, retention));
        }
        meters.values().forEach(each -> samplers.add(new Sampler(each::sample)));
        archives.archivers()
                .forEach(archiver -> samplers.add(new Sampler(new ArchiveMeters(
                        registry,
                        archiver,
                        Objects.requireNonNull(meters.get(archiver.source().name())))::sample)));
        if (state.isConfigured()) {
            samplers.add(new Sampler(new SubscriptionMeters(registry, subscriptions, meters)::sample));
        }
    }

    private static void gauge(MeterRegistry registry, String name, String help, Supplier<Number> value) {
        Gauge.builder("tailrace." + name, value).description(help).register(registry);
    }

    void intercept(@Observes Filters filters) {
        filters.register(this::refresh, AFTER_ACCESS_CONTROL);
    }

    private void refresh(RoutingContext exchange) {
        if (!exchange.normalizedPath().startsWith("/q/metrics")) {
            exchange.next();
            return;
        }
        CompletableFuture<Void> all = CompletableFuture.allOf(
                        samplers.stream().map(Sampler::refresh).toArray(CompletableFuture<?>[]::new))
                .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        Future.fromCompletionStage(all, exchange.vertx().getOrCreateContext()).onComplete(_ -> exchange.next());
    }
}
