package dev.tailrace.service.metrics;

import com.google.common.util.concurrent.AtomicDouble;
import dev.tailrace.service.app.Sources;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Segments;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.source.Tailer;
import dev.tailrace.service.source.Tally;
import dev.tailrace.service.sql.Pool;
import dev.tailrace.v1.CaptureHealth;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** One source's meters. Its state belongs to its loop, so they show copies that {@link #sample} makes there. */
final class SourceMeters {
    private final MeterRegistry registry;
    private final Source source;
    private final Duration retention;
    private final List<Runnable> copies = new ArrayList<>();
    private final AtomicDouble deliveryLag = new AtomicDouble(Double.NaN);
    private volatile boolean up;

    SourceMeters(MeterRegistry registry, Sources.Named named, Duration retention) {
        this.registry = registry;
        this.retention = retention;
        source = named.source();
        watchCapture(source.tailer());
        watchDelivery(source.segments(), source.tally());
        watchDatabase(named.pool());
    }

    private void watchCapture(Tailer tailer) {
        gauge("source.up", "1 if the last poll succeeded", () -> up ? 1 : 0);
        gauge(
                "capture.stalled",
                "1 if the capture job shows no sign of life",
                () -> tailer.status().getCapture() == CaptureHealth.CAPTURE_HEALTH_STALLED ? 1 : 0);
        gauge("capture.lag.seconds", "How far the capture job is behind", () -> seconds(tailer.captureLag()));
    }

    private void watchDelivery(Segments segments, Tally tally) {
        gauge(
                "source.subscribers",
                "Subscribers that follow the source",
                () -> segments.readers().size());
        show("delivery.lag.seconds", "How far the slowest subscriber is behind capture", deliveryLag::get);
        show(
                "retention.headroom.seconds",
                "Time left before cleanup may remove the slowest subscriber's position",
                () -> headroom(deliveryLag.get()));
        counter("changes.read", "Changes read from change tables", tally::changesRead);
        counter("changes.sent", "Changes and snapshot rows sent to subscribers", tally::changesSent);
        counter("sent.bytes", "Bytes of messages sent to subscribers", tally::bytesSent);
        counter("cache.requests", "Segments asked for", tally::segmentsAsked);
        counter("cache.misses", "Segments read from the database", tally::segmentsRead);
        gauge("cache.bytes", "Bytes in the segment cache", segments.cache()::bytes);
    }

    private void watchDatabase(Pool pool) {
        counter("statements", "Statements sent to the source", pool.traffic()::statements);
        counter("statement.failures", "Statements and logins that failed", pool.traffic()::failures);
        counter("logins", "Connections opened", pool.traffic()::logins);
        gauge("connections.busy", "Connections at work", pool::busy);
        gauge("connections.waiting", "Reads that wait for a connection", pool::waiting);
    }

    /** Costs one statement while a subscriber is behind, and none otherwise. Any thread may call it. */
    Uni<Void> sample() {
        return source.loop().call(() -> {
            up = hasPolled() && source.tailer().problem().isEmpty();
            copies.forEach(Runnable::run);
            return slowest()
                    .onFailure()
                    .recoverWithItem(Optional.empty())
                    .invoke(lag -> deliveryLag.set(seconds(lag)))
                    .replaceWithVoid();
        });
    }

    private boolean hasPolled() {
        return source.tailer().status().getCapture() != CaptureHealth.CAPTURE_HEALTH_UNSPECIFIED;
    }

    /** From the first commit that some subscriber has not been sent in full, to the head. */
    private Uni<Optional<Duration>> slowest() {
        if (!up) {
            return Steps.just(Optional.empty());
        }
        return source.segments().readers().stream()
                .map(Segments.Reader::cursor)
                .min(Comparator.comparing(Cursor::at))
                .map(cursor -> Lookups.lag(source, cursor))
                .orElse(Steps.just(Optional.of(Duration.ZERO)));
    }

    /** Whether the source could be read at the last sample. */
    boolean isUp() {
        return up;
    }

    /** Cleanup keeps what is within the retention of the head's commit time. */
    double headroom(double lagSeconds) {
        return Math.max(0, retention.toSeconds() - lagSeconds);
    }

    private static double seconds(Optional<Duration> time) {
        return time.map(known -> Math.max(0, known.toMillis()) / 1e3).orElse(Double.NaN);
    }

    private void gauge(String name, String help, DoubleSupplier onLoop) {
        show(name, help, copyOf(onLoop)::get);
    }

    private void show(String name, String help, DoubleSupplier value) {
        Gauge.builder("tailrace." + name, value::getAsDouble)
                .description(help)
                .tag("source", source.name())
                .register(registry);
    }

    private void counter(String name, String help, DoubleSupplier onLoop) {
        FunctionCounter.builder("tailrace." + name, copyOf(onLoop), AtomicDouble::get)
                .description(help)
                .tag("source", source.name())
                .register(registry);
    }

    private AtomicDouble copyOf(DoubleSupplier onLoop) {
        AtomicDouble copy = new AtomicDouble();
        copies.add(() -> copy.set(onLoop.getAsDouble()));
        return copy;
    }
}
