package dev.tailrace.service.config;

import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.JdbcUrl;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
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
        String url = Checks.required(settings.url(), prefix + "url").strip();
        Checks.require(settings.maxConnections() >= 2, prefix + "max-connections must be at least 2");
        Optional<Secret> password = Secret.find(config, prefix + "password");
        Login login = JdbcUrl.isOne(url) ? jdbc(prefix, url, settings) : plain(prefix, url, settings, password);
        return new Endpoint(
                login.host(),
                login.port(),
                login.database(),
                login.username(),
                () -> password.map(Secret::get).orElse(""),
                login.tls(),
                settings.tlsCa(),
                application,
                Checks.positive(settings.timeout(), prefix + "timeout"),
                settings.maxConnections(),
                login.jdbc());
    }

    private record Login(
            String host, int port, String database, String username, Endpoint.Tls tls, Optional<JdbcUrl> jdbc) {}

    private static Login jdbc(String prefix, String text, ConnectionSettings settings) {
        Endpoint.Tls tls = tls(prefix, settings);
        JdbcUrl url = Checks.under(prefix, () -> new JdbcUrl(text, tls));
        Checks.require(
                url.tls() == tls
                        || (settings.tls().isEmpty() && settings.tlsCa().isEmpty()),
                prefix + "url has an encrypt or trustServerCertificate option that contradicts " + prefix
                        + "tls or tls-ca. Keep one");
        String username = settings.username().map(String::strip).orElse(url.user());
        return new Login(url.host(), url.port(), url.database(), username, url.tls(), Optional.of(url));
    }

    private static Login plain(String prefix, String text, ConnectionSettings settings, Optional<Secret> password) {
        Matcher url = URL.matcher(text);
        int port = url.matches() ? Integer.parseInt(Objects.requireNonNullElse(url.group(3), "" + DEFAULT_PORT)) : 0;
        // The URL is not repeated, since people put passwords into it.
        Checks.require(
                port > 0 && port <= 0xFFFF,
                prefix + "url must be sqlserver://host:port/database, with no login, instance name or options."
                        + " A jdbc:sqlserver: URL can have those");
        Checks.require(
                StandardCharsets.US_ASCII
                        .newEncoder()
                        .canEncode(
                                Checks.required(password, prefix + "password").get()),
                prefix
                        + "password must be ASCII, as the driver garbles other characters. A jdbc:sqlserver: URL takes any");
        return new Login(
                Objects.requireNonNullElse(url.group(1), url.group(2)),
                port,
                URLDecoder.decode(url.group(4).replace("+", "%2B"), StandardCharsets.UTF_8),
                Checks.required(settings.username(), prefix + "username").strip(),
                tls(prefix, settings),
                Optional.empty());
    }

    private static Endpoint.Tls tls(String prefix, ConnectionSettings settings) {
        String tls = settings.tls().orElse("verify").strip();
        return Arrays.stream(Endpoint.Tls.values())
                .filter(mode -> mode.name().equalsIgnoreCase(tls))
                .findFirst()
                .orElseThrow(() -> Checks.refusal(prefix + "tls must be verify, trust or off, not '" + tls + "'"));
    }
}
