package dev.tailrace.service.app;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_NOT_FOUND;

import com.google.common.base.Ascii;
import dev.tailrace.service.access.Caller;
import dev.tailrace.service.capture.CaptureSource;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.config.SourceDefinition;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.VertxLoop;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.Pool;
import dev.tailrace.service.sqlserver.SqlServerSource;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eclipse.microprofile.config.Config;

/** The configured sources, which run for as long as the service does. */
@Singleton
public final class Sources {
    /** A source, its settings and its connections. */
    public record Named(Source source, SourceDefinition definition, Pool pool) {}

    private final Map<String, Named> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Sources(Settings settings, Config config, Vertx vertx) {
        Checks.require(
                !settings.sources().isEmpty(),
                "No source is configured. Set tailrace.sources.<name>.url, .username and .password, or"
                        + " TAILRACE_SOURCES_<NAME>_URL and so on");
        long cacheBytes =
                settings.cacheSize().asLongValue() / settings.sources().size();
        settings.sources().forEach((name, each) -> {
            SourceDefinition definition = SourceDefinition.of(config, name, each, cacheBytes);
            Endpoint endpoint = definition.endpoint();
            Pool pool = Databases.open(vertx, SourceDefinition.prefix(name), endpoint);
            CaptureSource database = new SqlServerSource(name, endpoint, pool, definition.zone(), definition.tables());
            Source source = new Source(name, new VertxLoop(vertx), database, definition.options());
            Checks.require(
                    byName.put(name, new Named(source, definition, pool)) == null,
                    "Two sources are named " + name + ", but for their case. Rename one");
        });
    }

    void start(@Observes StartupEvent event) {
        all().forEach(named -> named.source().loop().execute(named.source()::start));
    }

    void stop(@Observes ShutdownEvent event) {
        all().forEach(named -> named.source().loop().execute(named.source()::stop));
    }

    public Collection<Named> all() {
        return byName.values();
    }

    /** A caller with no grant on the name is denied, whether or not there is such a source. */
    public Source get(Caller caller, String name) {
        String shown = Ascii.truncate(name.strip(), 100, "...");
        caller.require(caller.sees(name.strip()), "use a source named '" + shown + "'");
        Named named = byName.get(name.strip());
        if (named == null) {
            throw new TailraceException(
                    ERROR_REASON_SOURCE_NOT_FOUND,
                    "There is no source '%s'. Name one of: %s."
                            .formatted(
                                    shown,
                                    byName.keySet().stream()
                                            .filter(caller::sees)
                                            .collect(Collectors.joining(", "))));
        }
        return named.source();
    }
}
