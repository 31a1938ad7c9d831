package dev.tailrace.service.health;

import dev.tailrace.service.app.Sources;
import dev.tailrace.service.subscription.Streams;
import grpc.health.v1.HealthOuterClass.HealthCheckResponse.ServingStatus;
import io.quarkus.grpc.runtime.health.GrpcHealthStorage;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Says whether this replica should get new calls. Quarkus answers both gRPC health checks and HTTP readiness from what
 * is set here.
 *
 * <p>A replica is ready once any source has accepted its login, which stops a rollout with a wrong address or password.
 * It stays ready through an outage: every replica would fail alike, and subscribers would lose the error that explains it.
 */
@Singleton
final class Serving {
    private final GrpcHealthStorage health;
    private final Streams streams;
    private boolean stopping;

    Serving(GrpcHealthStorage health, Streams streams) {
        this.health = health;
        this.streams = streams;
    }

    void start(@Observes StartupEvent event, Sources sources) {
        announce(ServingStatus.NOT_SERVING);
        sources.all().forEach(each -> each.pool().firstLogin().thenRun(() -> announce(ServingStatus.SERVING)));
    }

    synchronized void stop(@Observes ShutdownDelayInitiatedEvent event) {
        announce(ServingStatus.NOT_SERVING);
        stopping = true;
        streams.handOver();
    }

    private synchronized void announce(ServingStatus status) {
        if (!stopping) {
            List.copyOf(health.getStatuses().keySet()).forEach(service -> health.setStatus(service, status));
        }
    }
}
