package dev.tailrace.service.sql.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.tailrace.service.sql.Certificates;
import dev.tailrace.service.sql.Driver;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.JdbcUrl;
import dev.tailrace.service.sql.PooledSession;
import dev.tailrace.service.sql.Traffic;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** Connects through Microsoft's JDBC driver, for the logins and options that the Vert.x client lacks. */
public final class JdbcDriver implements Driver {
    private final Vertx vertx;
    private final Endpoint endpoint;
    private final String url;

    /** These win over the URL's options. */
    private final Properties overrides = new Properties();

    public JdbcDriver(Vertx vertx, Endpoint endpoint, JdbcUrl given) {
        this.vertx = vertx;
        this.endpoint = endpoint;
        url = given.withDefaults(Map.of(
                "applicationName", endpoint.application(),
                "packetSize", PooledSession.PACKET_SIZE,
                "socketTimeout", endpoint.timeout().toMillis(),
                "loginTimeout", Math.max(1, endpoint.connectTimeout().toSeconds())));
        // Reads are checked against the server that gave them. A silent reconnect could lead to another.
        overrides.setProperty("connectRetryCount", "0");
        // Any other way loses characters, or copies each result into a server cursor.
        overrides.setProperty("sendStringParametersAsUnicode", "true");
        overrides.setProperty("selectMethod", "direct");
        if (!endpoint.username().isEmpty()) {
            overrides.setProperty("user", endpoint.username());
        }
        if (endpoint.tls() == Endpoint.Tls.VERIFY) {
            endpoint.trustedCertificates().map(Certificates::load).ifPresent(this::trust);
        }
    }

    /** The driver checks the host's name only against a trust store that it reads from a file itself. */
    private void trust(KeyStore certificates) {
        try {
            Path file = Files.createTempFile("tailrace-trust", ".jks");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                certificates.store(out, new char[0]);
            }
            overrides.setProperty("trustStore", file.toString());
            overrides.setProperty("trustStoreType", Certificates.STORE_TYPE);
        } catch (IOException | GeneralSecurityException unwritable) {
            throw new IllegalArgumentException(
                    "tls-ca with a JDBC URL needs a writable java.io.tmpdir: " + unwritable, unwritable);
        }
    }

    @Override
    public Uni<PooledSession> connect(Traffic traffic) {
        ConnectionThread thread = new ConnectionThread(vertx.getOrCreateContext());
        return thread.run(this::logIn)
                .onFailure()
                .invoke(thread::end)
                .map(connection -> new JdbcSession(connection, thread, traffic));
    }

    private Connection logIn() throws SQLException {
        Properties login = new Properties();
        login.putAll(overrides);
        String password = endpoint.password().get();
        if (!password.isEmpty()) {
            login.setProperty("password", password);
        }
        return new SQLServerDriver().connect(url, login);
    }
}
