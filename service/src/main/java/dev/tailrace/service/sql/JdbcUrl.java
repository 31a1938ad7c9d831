package dev.tailrace.service.sql;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;

/** A URL of Microsoft's JDBC driver. It can hold a password, so no message repeats it. */
public final class JdbcUrl {
    private static final String SCHEME = "jdbc:sqlserver://";
    private static final Set<String> UNENCRYPTED = Set.of("false", "no", "optional");

    private final String server;
    private final String options;
    private final Map<String, String> properties = new HashMap<>();

    /**
     * Reads the URL with the driver's own parser.
     *
     * @param tls the encryption, as far as the URL leaves it open
     * @throws IllegalArgumentException with a message that begins with the setting's name
     */
    public JdbcUrl(String text, Endpoint.Tls tls) {
        if (!text.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw malformed();
        }
        String[] parts = text.substring(SCHEME.length()).split(";", 2);
        server = SCHEME + parts[0];
        options = ";encrypt=%s;trustServerCertificate=%s;%s"
                .formatted(tls != Endpoint.Tls.OFF, tls != Endpoint.Tls.VERIFY, parts.length == 2 ? parts[1] : "");
        try {
            for (DriverPropertyInfo each : new SQLServerDriver().getPropertyInfo(server + options, new Properties())) {
                properties.put(each.name, Objects.requireNonNullElse(each.value, ""));
            }
        } catch (SQLException quotingTheUrl) {
            throw malformed();
        }
        if (!host().matches("[\\w.:-]+")
                || !property("portNumber").matches("\\d{1,5}")
                || port() > 0xFFFF
                || database().isEmpty()) {
            throw malformed();
        }
    }

    public static boolean isOne(String url) {
        return url.toLowerCase(Locale.ROOT).startsWith("jdbc:");
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("url must be jdbc:sqlserver://host:port;databaseName=name, then any further"
                + " ;option=value, with braces round a value that holds a semicolon");
    }

    public String host() {
        return property("serverName");
    }

    public int port() {
        return Integer.parseInt(property("portNumber"));
    }

    public String database() {
        return property("databaseName");
    }

    /** Empty if it names none. */
    public String user() {
        return property("user");
    }

    /** The encryption that results. */
    public Endpoint.Tls tls() {
        String encrypt = property("encrypt").toLowerCase(Locale.ROOT);
        if (UNENCRYPTED.contains(encrypt)) {
            return Endpoint.Tls.OFF;
        }
        return !encrypt.equals("strict") && Boolean.parseBoolean(property("trustServerCertificate"))
                ? Endpoint.Tls.TRUST
                : Endpoint.Tls.VERIFY;
    }

    /** The whole URL. The driver takes the last value of an option, so the URL's own win over the defaults. */
    public String withDefaults(Map<String, ?> defaults) {
        StringBuilder url = new StringBuilder(server);
        defaults.forEach(
                (name, value) -> url.append(';').append(name).append('=').append(value));
        return url.append(options).toString();
    }

    private String property(String name) {
        return properties.getOrDefault(name, "").strip();
    }

    @Override
    public String toString() {
        return "<url>";
    }
}
