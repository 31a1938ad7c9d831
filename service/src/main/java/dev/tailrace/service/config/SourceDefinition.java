package dev.tailrace.service.config;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.catalog.TableSettings;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.source.SourceOptions;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sqlserver.ServerZones;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One source's settings, checked. */
public record SourceDefinition(
        String name, Endpoint endpoint, Optional<ZoneId> zone, List<TableSettings> tables, SourceOptions options) {
    private static final int DEFAULT_PORT = 1433;
    private static final int SEGMENT_BYTES = 2 << 20;
    private static final Pattern URL =
            Pattern.compile("(?i)sqlserver://(?:\\[([0-9a-f:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?/([^/?;]+)/?");

    /** Throws {@link IllegalArgumentException} with a message that starts with the setting at fault. */
    public static SourceDefinition of(String name, Settings.SourceSettings settings, long cacheBytes) {
        Matcher url = URL.matcher(required(settings.url(), "url").strip());
        int port = url.matches() ? Integer.parseInt(Objects.requireNonNullElse(url.group(3), "" + DEFAULT_PORT)) : 0;
        // The URL is not repeated, since people put passwords into it.
        require(
                port > 0 && port <= 0xFFFF,
                "url must be sqlserver://host:port/database, with no login, instance name or options");
        String password = required(settings.password(), "password");
        require(
                StandardCharsets.US_ASCII.newEncoder().canEncode(password),
                "password must be ASCII, as the driver garbles other characters");
        require(settings.maxConnections() >= 2, "max-connections must be at least 2");
        require(settings.maxRowsPerSecond() >= 0, "max-rows-per-second must be 0, for no limit, or more");
        Endpoint endpoint = new Endpoint(
                Objects.requireNonNullElse(url.group(1), url.group(2)),
                port,
                URLDecoder.decode(url.group(4).replace("+", "%2B"), StandardCharsets.UTF_8),
                required(settings.username(), "username").strip(),
                password,
                tls(settings.tls().strip()),
                settings.tlsCa(),
                "tailrace",
                positive(settings.timeout(), "timeout"),
                settings.maxConnections());
        SourceOptions options = new SourceOptions(
                positive(settings.activePollInterval(), "active-poll-interval"),
                positive(settings.quietPollInterval(), "quiet-poll-interval"),
                positive(settings.stallAfter(), "stall-after"),
                cacheBytes,
                SEGMENT_BYTES,
                settings.maxRowsPerSecond());
        List<TableSettings> tables = settings.tables().entrySet().stream()
                .map(table -> table(table.getKey(), table.getValue()))
                .toList();
        return new SourceDefinition(name, endpoint, settings.timeZone().map(SourceDefinition::zone), tables, options);
    }

    private static TableSettings table(String name, Settings.PerTable settings) {
        try {
            return new TableSettings(
                    NamePattern.parse(name),
                    settings.instance().map(String::strip),
                    settings.key().orElse(List.of()));
        } catch (TailraceException malformed) {
            throw new IllegalArgumentException("tables: " + malformed.getMessage(), malformed);
        }
    }

    private static Endpoint.Tls tls(String text) {
        return Arrays.stream(Endpoint.Tls.values())
                .filter(mode -> mode.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("tls must be verify, trust or off, not '" + text + "'"));
    }

    private static ZoneId zone(String text) {
        return ServerZones.find(text.strip())
                .orElseThrow(() -> new IllegalArgumentException(
                        "time-zone must be a zone such as Europe/Berlin, UTC or W. Europe Standard Time, not '" + text
                                + "'"));
    }

    private static String required(Optional<String> value, String setting) {
        return value.orElseThrow(() -> new IllegalArgumentException(setting + " is required"));
    }

    private static Duration positive(Duration value, String setting) {
        require(value.toMillis() > 0 && value.toDays() < 7, setting + " must be between 1ms and a week");
        return value;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
