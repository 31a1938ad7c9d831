package dev.tailrace.service.console;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Durations;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.app.Sources;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.named.NamedSubscriptions;
import dev.tailrace.service.position.Cursor;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.Lookups;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.subscription.Progress;
import dev.tailrace.service.subscription.Streams;
import dev.tailrace.v1.NamedSubscription;
import dev.tailrace.v1.PartitionState;
import dev.tailrace.v1.TableSelection;
import io.smallrye.mutiny.Uni;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source's live streams and named subscriptions: all for its administrator, and their own for other callers. */
@Singleton
final class Subscribers {
    /** Each one that is behind costs a statement. */
    private static final int SHOWN_STREAMS = 50;

    private final Sources sources;
    private final Streams streams;
    private final NamedSubscriptions named;
    private final Settings settings;

    Subscribers(Sources sources, Streams streams, NamedSubscriptions named, Settings settings) {
        this.sources = sources;
        this.streams = streams;
        this.named = named;
        this.settings = settings;
    }

    Uni<JsonObject> list(Caller caller, String name) {
        Source source = sources.get(caller, name);
        Duration retention =
                requireNonNull(settings.sources().get(source.name())).retention();
        return named(caller, source)
                .chain(answer -> source.loop().call(() -> live(caller, source)).map(answer::mergeIn))
                .map(answer -> answer.put("retentionSeconds", retention.toSeconds()));
    }

    private Uni<JsonObject> live(Caller caller, Source source) {
        boolean everyone = caller.administers(source.name());
        List<Progress> visible = streams.progress(source).stream()
                .filter(stream -> everyone || stream.caller().equals(caller.toString()))
                .sorted(Progress.SLOWEST_FIRST)
                .toList();
        return Steps.each(visible.stream().limit(SHOWN_STREAMS).toList(), stream -> describe(source, stream))
                .map(shown -> JsonObject.of("everyone", everyone, "live", shown, "liveCount", visible.size()));
    }

    private static Uni<JsonObject> describe(Source source, Progress stream) {
        return stream.cursor()
                .map(cursor -> Lookups.lag(source, cursor))
                .orElse(Steps.just(Optional.empty()))
                .map(lag -> standing(
                                source,
                                stream.cursor()
                                        .filter(cursor -> !cursor.isOrigin())
                                        .map(Cursor::lsn),
                                lag)
                        .put("caller", stream.caller())
                        .put("tables", names(stream.tables()))
                        .put("sent", stream.sent()));
    }

    /** Trouble with the state database leaves the live streams to be shown. */
    private Uni<JsonObject> named(Caller caller, Source source) {
        return named.list(caller, source.name())
                .chain(all -> source.loop()
                        .call(() -> Steps.just(
                                all.stream().map(each -> describe(source, each)).toList())))
                .map(all -> JsonObject.of("named", all))
                .onFailure(TailraceException.class)
                .recoverWithItem(failure -> JsonObject.of("namedError", Lines.error(failure)));
    }

    private static JsonObject describe(Source source, NamedSubscription subscription) {
        return new JsonObject()
                .put("name", subscription.getName())
                .put("owner", subscription.getOwner())
                .put("tables", names(subscription.getTablesList()))
                .put(
                        "partitions",
                        subscription.getPartitionsList().stream()
                                .map(partition -> describe(source, partition))
                                .toList());
    }

    private static JsonObject describe(Source source, PartitionState partition) {
        Optional<Lsn> lsn = partition.hasAcknowledged()
                ? Optional.of(Lsn.parse(partition.getAcknowledged().getLsn()))
                : Optional.empty();
        Optional<Duration> lag = partition.hasLag()
                ? Optional.of(Duration.ofMillis(Durations.toMillis(partition.getLag())))
                : Optional.empty();
        return standing(source, lsn, lag).put("worker", partition.getWorker());
    }

    private static JsonObject standing(Source source, Optional<Lsn> reached, Optional<Duration> lag) {
        boolean expired = reached.flatMap(lsn -> source.lastCatalog().filter(catalog -> !catalog.retains(lsn)))
                .isPresent();
        return new JsonObject()
                .put("lsn", reached.map(Lsn::toString).orElse(""))
                .put("lagSeconds", seconds(lag))
                .put("expired", expired);
    }

    /** Without the filters, whose predicates can hold row values. */
    private static List<String> names(List<TableSelection> tables) {
        return tables.stream().map(TableSelection::getTable).toList();
    }

    static @Nullable Double seconds(Optional<Duration> lag) {
        return lag.map(known -> Math.max(0, known.toMillis()) / 1e3).orElse(null);
    }
}
