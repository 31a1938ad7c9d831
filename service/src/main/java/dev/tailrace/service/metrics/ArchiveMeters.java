package dev.tailrace.service.metrics;

import dev.tailrace.service.archive.Archiver;
import dev.tailrace.service.loop.Steps;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The meters of one source's archive. A table that is held up has no stream, so no other meter shows it. */
final class ArchiveMeters {
    private final Archiver archiver;
    private final SourceMeters source;
    private final MultiGauge headroom;

    ArchiveMeters(MeterRegistry registry, Archiver archiver, SourceMeters source) {
        this.archiver = archiver;
        this.source = source;
        headroom = MultiGauge.builder("tailrace.archive.retention.headroom.seconds")
                .description("Time left before cleanup may remove changes that a table's archive lacks")
                .tag("source", archiver.source().name())
                .register(registry);
    }

    Uni<Void> sample() {
        return Steps.done()
                .chain(archiver::lags)
                .onFailure()
                .recoverWithItem(Map.of())
                .invoke(this::show)
                .replaceWithVoid();
    }

    private void show(Map<String, Duration> lags) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        lags.forEach((table, lag) -> rows.add(
                MultiGauge.Row.of(Tags.of("table", table), source.headroom(Math.max(0, lag.toMillis()) / 1e3))));
        headroom.register(rows, true);
    }
}
