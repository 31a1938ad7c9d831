package dev.tailrace.service.metrics;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.v1.NamedSubscription;
import dev.tailrace.v1.PartitionState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The meters of named subscriptions, whose positions age whether or not a worker is connected. */
final class SubscriptionMeters {
    private final NamedSubscriptions subscriptions;
    private final Map<String, SourceMeters> sources;
    private final MultiGauge lag;
    private final MultiGauge headroom;
    private volatile boolean up;

    SubscriptionMeters(MeterRegistry registry, NamedSubscriptions subscriptions, Map<String, SourceMeters> sources) {
        this.subscriptions = subscriptions;
        this.sources = sources;
        lag = MultiGauge.builder("tailrace.subscription.lag.seconds")
                .description("How far a named subscription's oldest acknowledged position is behind capture")
                .register(registry);
        headroom = MultiGauge.builder("tailrace.subscription.retention.headroom.seconds")
                .description("Time left before cleanup may remove a named subscription's position")
                .register(registry);
        Gauge.builder("tailrace.state.up", () -> up ? 1 : 0)
                .description("1 if the state database could be read")
                .register(registry);
    }

    Uni<Void> sample() {
        return Uni.createFrom()
                .deferred(() -> subscriptions.list(Caller.ANYONE, ""))
                .onItemOrFailure()
                .invoke((all, failure) -> {
                    up = failure == null;
                    show(up ? all : List.of());
                })
                .onFailure()
                .recoverWithNull()
                .replaceWithVoid();
    }

    private void show(List<NamedSubscription> all) {
        List<MultiGauge.Row<?>> lags = new ArrayList<>();
        List<MultiGauge.Row<?>> headrooms = new ArrayList<>();
        for (NamedSubscription each : all) {
            SourceMeters source = sources.get(each.getSource());
            if (source != null && source.isUp()) {
                double behind = each.getPartitionsList().stream()
                        .filter(PartitionState::hasAcknowledged)
                        .mapToDouble(SubscriptionMeters::seconds)
                        .max()
                        .orElse(Double.NaN);
                Tags tags = Tags.of("source", each.getSource(), "subscription", each.getName());
                lags.add(MultiGauge.Row.of(tags, behind));
                headrooms.add(MultiGauge.Row.of(tags, source.headroom(behind)));
            }
        }
        lag.register(lags, true);
        headroom.register(headrooms, true);
    }

    /** A position whose commit is no longer retained has no lag that could be measured. */
    private static double seconds(PartitionState partition) {
        return partition.hasLag()
                ? partition.getLag().getSeconds() + partition.getLag().getNanos() / 1e9
                : Double.POSITIVE_INFINITY;
    }
}
