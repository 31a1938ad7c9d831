package dev.tailrace.service.console;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Sets;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Progress;
import dev.tailrace.service.subscription.Streams;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jboss.logging.Logger;

/** Samples what one source's streams are sent, and keeps a bounded history of it. Confined to the source's loop. */
final class Recorder {
    private static final Logger LOG = Logger.getLogger(Recorder.class);
    private static final int KEPT_SAMPLES = 360;
    private static final int KEPT_CALLERS = 100;

    /** The lag is that of the slowest stream, and absent if there is none or the source cannot be read. */
    record Sample(Instant time, double changesPerSecond, Optional<Duration> lag) {}

    private final Source source;
    private final Streams streams;
    private final Duration interval;
    private final Queue<Sample> everyone = EvictingQueue.create(KEPT_SAMPLES);
    private final Map<String, Queue<Sample>> byCaller = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(KEPT_CALLERS)
            .<String, Queue<Sample>>build()
            .asMap();
    private long sampledAt;

    Recorder(Source source, Streams streams, Duration interval) {
        this.source = source;
        this.streams = streams;
        this.interval = interval;
    }

    void start() {
        sampledAt = source.loop().nanos();
        next();
    }

    List<Sample> ofEveryone() {
        return List.copyOf(everyone);
    }

    /** A caller has samples of its own only for the times at which it had a stream. */
    List<Sample> of(String caller) {
        Map<Instant, Sample> own = new HashMap<>();
        byCaller.getOrDefault(caller, EvictingQueue.create(0)).forEach(sample -> own.put(sample.time(), sample));
        return everyone.stream()
                .map(Sample::time)
                .map(time -> own.getOrDefault(time, new Sample(time, 0, Optional.empty())))
                .toList();
    }

    private void next() {
        source.loop()
                .sleep(interval)
                .chain(this::sample)
                .eventually(this::next)
                .subscribe()
                .with(_ -> {}, failure -> LOG.warn("The console's plots lack a sample.", failure));
    }

    private Uni<Void> sample() {
        Instant time = Instant.now();
        double seconds = source.loop().since(sampledAt).toNanos() / 1e9;
        sampledAt = source.loop().nanos();
        Map<String, Long> sent = source.tally().takeSentByCaller();
        Map<String, Cursor> slowest = slowestOfEachCaller();
        List<Cursor> cursors = slowest.values().stream().distinct().toList();
        return Steps.each(cursors, cursor -> Lookups.lag(source, cursor))
                .invoke(lags -> {
                    long total =
                            sent.values().stream().mapToLong(Long::longValue).sum();
                    everyone.add(new Sample(
                            time, total / seconds, lags.stream().findFirst().flatMap(lag -> lag)));
                    for (String caller : Sets.union(sent.keySet(), slowest.keySet())) {
                        Optional<Duration> lag = Optional.ofNullable(slowest.get(caller))
                                .flatMap(cursor -> lags.get(cursors.indexOf(cursor)));
                        byCaller.computeIfAbsent(caller, any -> EvictingQueue.create(KEPT_SAMPLES))
                                .add(new Sample(time, sent.getOrDefault(caller, 0L) / seconds, lag));
                    }
                })
                .replaceWithVoid();
    }

    /** The slowest of all comes first. */
    private Map<String, Cursor> slowestOfEachCaller() {
        Map<String, Cursor> slowest = new LinkedHashMap<>();
        streams.progress(source).stream()
                .sorted(Progress.SLOWEST_FIRST)
                .takeWhile(stream -> slowest.size() < KEPT_CALLERS)
                .forEach(stream -> stream.cursor().ifPresent(cursor -> slowest.putIfAbsent(stream.caller(), cursor)));
        return slowest;
    }
}
