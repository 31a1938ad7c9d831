package dev.tailrace.service.config;

import dev.tailrace.service.sql.Endpoint;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/** Checks connection settings. */
public final class Endpoints {
    private static final int DEFAULT_PORT = 1433;
    private static final Pattern URL = Pattern.compile(
            "(?i)sqlserver://(?:\\[([0-9a-f:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?/((?:[^/?;%]|%\\p{XDigit}{2})+)/?");

    private Endpoints() {}

    /** The prefix is that of the settings, with its last dot. */
    public static Endpoint of(Config config, String prefix, ConnectionSettings settings, String application) {
        Matcher url =
                URL.matcher(Checks.required(settings.url(), prefix + "url").strip());
        int port = url.matches() ? Integer.parseInt(Objects.requireNonNullElse(url.group(3), "" + DEFAULT_PORT)) : 0;
        // The URL is not repeated, since people put passwords into it.
        Checks.require(
                port > 0 && port <= 0xFFFF,
                prefix + "url must be sqlserver://host:port/database, with no login, instance name or options");
        Secret password = Checks.required(Secret.find(config, prefix + "password"), prefix + "password");
        Checks.require(
                StandardCharsets.US_ASCII.newEncoder().canEncode(password.get()),
                prefix + "password must be ASCII, as the driver garbles other characters");
        Checks.require(settings.maxConnections() >= 2, prefix + "max-connections must be at least 2");
        String tls = settings.tls().strip();
        return new Endpoint(
                Objects.requireNonNullElse(url.group(1), url.group(2)),
                port,
                URLDecoder.decode(url.group(4).replace("+", "%2B"), StandardCharsets.UTF_8),
                Checks.required(settings.username(), prefix + "username").strip(),
                password,
                Arrays.stream(Endpoint.Tls.values())
                        .filter(mode -> mode.name().equalsIgnoreCase(tls))
                        .findFirst()
                        .orElseThrow(
                                () -> Checks.refusal(prefix + "tls must be verify, trust or off, not '" + tls + "'")),
                settings.tlsCa(),
                application,
                Checks.positive(settings.timeout(), prefix + "timeout"),
                settings.maxConnections());
    }
}
