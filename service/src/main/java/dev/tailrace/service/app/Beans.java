package dev.tailrace.service.app;

import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.config.AccessSettings;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.Endpoints;
import dev.tailrace.service.config.ListenGuard;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.loop.VertxLoop;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.service.named.SubscriptionStore;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.state.StateDatabase;
import dev.tailrace.service.subscription.Limits;
import dev.tailrace.service.subscription.Streams;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/** Makes the parts that know nothing of injection. Each is made at start-up, so that wrong settings stop the service. */
final class Beans {
    /** The transport copies each message a few times, and G1 is slow to reclaim arrays of half a region or more. */
    private static final int BATCH_BYTES = 250_000;

    private Beans() {}

    @Produces
    @Singleton
    @Startup(0)
    static Authenticator authenticator(Config config, Settings settings, AccessSettings access) {
        Checks.requireIntactNames(config);
        Authenticator authenticator =
                new Authenticator(config, access, settings.sources().keySet());
        ListenGuard.check(config, settings, authenticator.isOn());
        return authenticator;
    }

    @Produces
    @Singleton
    @Startup
    static Limits limits(Settings settings) {
        // Nothing here uses request scopes, and carrying them through every callback costs more than the callbacks.
        Infrastructure.clearInterceptors();
        Checks.require(
                settings.heartbeatInterval().toMillis() >= 10, "tailrace.heartbeat-interval must be at least 10ms");
        return new Limits(
                settings.heartbeatInterval(),
                BATCH_BYTES,
                settings.inFlightSize().asLongValue(),
                settings.maxValueSize().asLongValue());
    }

    @Produces
    @Singleton
    @Startup
    static Streams streams(Settings settings) {
        return new Streams(
                settings.maxSubscribers(), Checks.positive(settings.maxStreamAge(), "tailrace.max-stream-age"));
    }

    @Produces
    @Singleton
    @Startup
    static StateDatabase state(Config config, Settings settings, Vertx vertx) {
        Loop loop = new VertxLoop(vertx);
        String prefix = "tailrace.state.";
        return new StateDatabase(
                loop,
                settings.state()
                        .url()
                        .map(url -> Databases.open(
                                vertx, prefix, Endpoints.of(config, prefix, settings.state(), "tailrace-state"))));
    }

    @Produces
    @Singleton
    @Startup
    static Leases leases(Settings settings, StateDatabase state) {
        return new Leases(state, Checks.positive(settings.leaseDuration(), "tailrace.lease-duration"));
    }

    @Produces
    @Singleton
    static NamedSubscriptions named(StateDatabase state, Leases leases, Sources sources, Authenticator authenticator) {
        return new NamedSubscriptions(new SubscriptionStore(state), leases, sources::get, authenticator::named);
    }
}
