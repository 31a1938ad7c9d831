package dev.tailrace.system.harness;

import java.util.Map;
import java.util.TreeMap;

/** The settings of one source. They begin as the reader's login to a database, with the certificate verified. */
public final class Source {
    /** Whether {@code -Dtailrace.driver=jdbc} has put every source on Microsoft's driver. */
    public static final boolean JDBC = "jdbc".equalsIgnoreCase(System.getProperty("tailrace.driver"));

    private final String name;
    private final Database database;
    private final Map<String, String> settings = new TreeMap<>();

    public Source(String name, Database database) {
        this.name = name;
        this.database = database;
        SqlServer server = database.server();
        at(server.host(), server.port());
        set("username", SqlServer.READER);
        set("password", SqlServer.READER_PASSWORD);
        if (server.isSandbox()) {
            set("tls-ca", server.certificate().toString());
        } else {
            // The certificate that SQL Server makes for itself names no host.
            set("tls", "trust");
        }
    }

    public String name() {
        return name;
    }

    public Database database() {
        return database;
    }

    /** Sets a key below {@code tailrace.sources.<name>}. */
    public Source set(String key, String value) {
        settings.put(key, value);
        return this;
    }

    public Source without(String key) {
        settings.remove(key);
        return this;
    }

    public Source at(String host, int port) {
        return set("url", url(host, port, database.name()));
    }

    /** A URL for the driver that the tests run on. */
    public static String url(String host, int port, String database) {
        return (JDBC ? "jdbc:sqlserver://%s:%d;databaseName=%s" : "sqlserver://%s:%d/%s")
                .formatted(host, port, database);
    }

    public Source through(FaultyProxy proxy) {
        return at(FaultyProxy.HOST, proxy.port());
    }

    void addTo(Map<String, String> all) {
        addTo(all, "tailrace.sources." + name + ".");
    }

    void addTo(Map<String, String> all, String prefix) {
        settings.forEach((key, value) -> all.put(prefix + key, value));
    }
}
