package dev.tailrace.service.sql;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where a database is, and how to log in.
 *
 * @param trustedCertificates a PEM file that takes the place of the JVM's trust store
 * @param timeout how long the server may stay silent before the connection is given up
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
        int maxConnections) {

    public enum Tls {
        /** Encrypts, and checks the certificate's chain and name. */
        VERIFY,
        /** Encrypts, and accepts any certificate. */
        TRUST,
        OFF
    }

    @Override
    public String toString() {
        return host + ":" + port + "/" + database;
    }
}
