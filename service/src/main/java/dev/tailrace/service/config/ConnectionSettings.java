package dev.tailrace.service.config;

import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** How to reach a database: a source, or the state database. */
public interface ConnectionSettings {
    Optional<String> url();

    Optional<String> username();

    /** Declared so that it is a known setting. {@link Secret} reads it, as it does the file. */
    Optional<String> password();

    Optional<String> passwordFile();

    /** By default verify, or what a JDBC URL says. */
    Optional<String> tls();

    Optional<Path> tlsCa();

    @WithDefault("30s")
    Duration timeout();

    @WithDefault("6")
    int maxConnections();
}
