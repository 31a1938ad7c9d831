package dev.tailrace.service.sql;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where a database is, and how to log in.
 *
 * @param username empty, as the password may be, if a JDBC URL says how to log in
 * @param trustedCertificates a PEM file that takes the place of the JVM's trust store
 * @param timeout how long the server may stay silent before the connection is given up
 * @param jdbc the URL that the rest was read from, if it is one for the JDBC driver
 */
public record Endpoint(
        String host,
        int port,
        String database,
        String username,
        Supplier<String> password,
        Tls tls,
        Optional<Path> trustedCertificates,
        String application,
        Duration timeout,
        int maxConnections,
        Optional<JdbcUrl> jdbc) {
    private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);

    public enum Tls {
        /** Encrypts, and checks the certificate's chain and name. */
        VERIFY,
        /** Encrypts, and accepts any certificate. */
        TRUST,
        OFF
    }

    public Duration connectTimeout() {
        return timeout.compareTo(LONGEST_CONNECT) < 0 ? timeout : LONGEST_CONNECT;
    }

    @Override
    public String toString() {
        return host + ":" + port + "/" + database;
    }
}
