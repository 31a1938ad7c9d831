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
        return of(config, prefix, settings, application, new Account(prefix, settings.username()));
    }

    /** The source's database under its admin login, if it has one. */
    public static Optional<Endpoint> ofAdmin(
            Config config, String prefix, Settings.SourceSettings settings, String application) {
        Account admin = new Account(prefix + "admin-", settings.adminUsername());
        if (admin.username().isEmpty()
                && Secret.find(config, admin.prefix() + "password").isEmpty()) {
            return Optional.empty();
        }
        Checks.required(admin.username(), admin.prefix() + "username");
        return Optional.of(of(config, prefix, settings, application, admin));
    }

    /** A user name, and the prefix of its setting and its password's. */
    private record Account(String prefix, Optional<String> username) {}

    private static Endpoint of(
            Config config, String prefix, ConnectionSettings settings, String application, Account account) {
        String url = Checks.required(settings.url(), prefix + "url").strip();
        Checks.require(settings.maxConnections() >= 2, prefix + "max-connections must be at least 2");
        Optional<Secret> password = Secret.find(config, account.prefix() + "password");
        Login login = JdbcUrl.isOne(url)
                ? jdbc(prefix, url, settings, account)
                : plain(prefix, url, settings, account, password);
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

    private static Login jdbc(String prefix, String text, ConnectionSettings settings, Account account) {
        Endpoint.Tls tls = tls(prefix, settings);
        JdbcUrl url = Checks.under(prefix, () -> new JdbcUrl(text, tls));
        Checks.require(
                url.tls() == tls
                        || (settings.tls().isEmpty() && settings.tlsCa().isEmpty()),
                prefix + "url has an encrypt or trustServerCertificate option that contradicts " + prefix
                        + "tls or tls-ca. Keep one");
        String username = account.username().map(String::strip).orElse(url.user());
        return new Login(url.host(), url.port(), url.database(), username, url.tls(), Optional.of(url));
    }

    private static Login plain(
            String prefix, String text, ConnectionSettings settings, Account account, Optional<Secret> password) {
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
                        .canEncode(Checks.required(password, account.prefix() + "password")
                                .get()),
                account.prefix()
                        + "password must be ASCII, as the driver garbles other characters. A jdbc:sqlserver: URL takes any");
        return new Login(
                Objects.requireNonNullElse(url.group(1), url.group(2)),
                port,
                URLDecoder.decode(url.group(4).replace("+", "%2B"), StandardCharsets.UTF_8),
                Checks.required(account.username(), account.prefix() + "username")
                        .strip(),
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
