package dev.tailrace.service.app;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_SOURCE_NOT_FOUND;

import com.google.common.base.Ascii;
import dev.tailrace.service.capture.CaptureSource;
import dev.tailrace.service.config.ListenGuard;
import dev.tailrace.service.config.Settings;
import dev.tailrace.service.config.SourceDefinition;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.VertxLoop;
import dev.tailrace.service.source.Source;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.vertx.VertxDatabase;
import dev.tailrace.service.sqlserver.SqlServerSource;
import dev.tailrace.service.subscription.Limits;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.microprofile.config.Config;

/** The configured sources, which run for as long as the service does. */
@Singleton
public final class Sources {
    private static final int BATCH_BYTES = 1 << 20;

    /** A source and the name of its database. */
    public record Named(Source source, String database) {}

    private final Settings settings;
    private final Config config;
    private final Vertx vertx;
    private final Limits limits;
    private final Map<String, Named> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Sources(Settings settings, Config config, Vertx vertx) {
        this.settings = settings;
        this.config = config;
        this.vertx = vertx;
        limits = new Limits(
                settings.heartbeatInterval(),
                BATCH_BYTES,
                settings.inFlightSize().asLongValue(),
                settings.maxValueSize().asLongValue());
    }

    void start(@Observes @Priority(1) StartupEvent event) {
        ListenGuard.check(config, settings);
        if (settings.heartbeatInterval().toMillis() < 10) {
            throw new ConfigurationException("tailrace.heartbeat-interval must be at least 10ms.");
        }
        if (settings.sources().isEmpty()) {
            throw new ConfigurationException("No source is configured. Set tailrace.sources.<name>.url, .username and"
                    + " .password, or TAILRACE_SOURCES_<NAME>_URL and so on.");
        }
        settings.sources().forEach((name, each) -> {
            if (byName.put(name, create(name, each)) != null) {
                throw new ConfigurationException("Two sources are named " + name + ", but for their case. Rename one.");
            }
        });
        all().forEach(named -> named.source().loop().execute(named.source()::start));
    }

    private Named create(String name, Settings.SourceSettings each) {
        try {
            SourceDefinition definition = SourceDefinition.of(
                    name,
                    each,
                    settings.cacheSize().asLongValue() / settings.sources().size());
            Endpoint endpoint = definition.endpoint();
            CaptureSource database = new SqlServerSource(
                    name, endpoint, new VertxDatabase(vertx, endpoint), definition.zone(), definition.tables());
            return new Named(
                    new Source(name, new VertxLoop(vertx), database, definition.options()), endpoint.database());
        } catch (IllegalArgumentException wrong) {
            ConfigurationException refusal =
                    new ConfigurationException("tailrace.sources." + name + "." + wrong.getMessage() + ".");
            refusal.addSuppressed(wrong);
            throw refusal;
        }
    }

    void stop(@Observes ShutdownEvent event) {
        all().forEach(named -> named.source().loop().execute(named.source()::stop));
    }

    public Collection<Named> all() {
        return byName.values();
    }

    public Source get(String name) {
        Named named = byName.get(name.strip());
        if (named == null) {
            throw new TailraceException(
                    ERROR_REASON_SOURCE_NOT_FOUND,
                    "There is no source '%s'. Name one of: %s."
                            .formatted(Ascii.truncate(name, 100, "..."), String.join(", ", byName.keySet())));
        }
        return named.source();
    }

    public Limits limits() {
        return limits;
    }
}
