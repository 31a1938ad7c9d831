package dev.tailrace.service.console;

import static java.util.Objects.requireNonNull;

import dev.tailrace.service.access.Caller;
import dev.tailrace.service.app.Sources;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Streams;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.core.json.JsonObject;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Recent throughput and lag: of all subscribers for a source's administrator, and of their own for other callers. */
@Singleton
final class Activity {
    private final Sources sources;
    private final Map<Source, Recorder> recorders = new HashMap<>();

    Activity(Sources sources, Streams streams, Settings settings) {
        this.sources = sources;
        Duration interval = Collections.max(List.of(Duration.ofSeconds(1), settings.heartbeatInterval()));
        sources.all().forEach(named -> recorders.put(named.source(), new Recorder(named.source(), streams, interval)));
    }

    void start(@Observes StartupEvent event) {
        recorders.forEach((source, recorder) -> source.loop().execute(recorder::start));
    }

    Uni<JsonObject> recent(Caller caller, String name) {
        Source source = sources.get(caller, name);
        Recorder recorder = requireNonNull(recorders.get(source));
        boolean everyone = caller.administers(source.name());
        return source.loop()
                .call(() -> Steps.just(everyone ? recorder.ofEveryone() : recorder.of(caller.toString())))
                .map(samples -> JsonObject.of(
                        "everyone",
                        everyone,
                        "samples",
                        samples.stream().map(Activity::json).toList()));
    }

    private static JsonObject json(Recorder.Sample sample) {
        return new JsonObject()
                .put("time", sample.time().toEpochMilli())
                .put("changesPerSecond", sample.changesPerSecond())
                .put("lagSeconds", Subscribers.seconds(sample.lag()));
    }
}
