package dev.tailrace.service.health;

import dev.tailrace.service.app.Sources;
import dev.tailrace.service.loop.Steps;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/** Liveness: each source's loop still runs tasks. It asks no database, since a restart would not mend one. */
@Liveness
@Singleton
final class LoopsAnswer implements AsyncHealthCheck {
    private static final String NAME = "Event loops";
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final Sources sources;

    LoopsAnswer(Sources sources) {
        this.sources = sources;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
        return Steps.each(
                        List.copyOf(sources.all()), each -> each.source().loop().call(Steps::done))
                .replaceWith(HealthCheckResponse.up(NAME))
                .ifNoItem()
                .after(PATIENCE)
                .recoverWithItem(HealthCheckResponse.down(NAME));
    }
}
