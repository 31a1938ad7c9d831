package dev.tailrace.service.config;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code tailrace.*} settings. docs/configuration.md describes each. */
@ConfigMapping(prefix = "tailrace")
public interface Settings {
    Map<String, SourceSettings> sources();

    @WithDefault("false")
    boolean allowUnauthenticated();

    @WithDefault("5s")
    Duration heartbeatInterval();

    @WithDefault("32M")
    MemorySize cacheSize();

    @WithDefault("32M")
    MemorySize inFlightSize();

    @WithDefault("128M")
    MemorySize maxValueSize();

    interface SourceSettings {
        Optional<String> url();

        Optional<String> username();

        Optional<String> password();

        @WithDefault("verify")
        String tls();

        Optional<Path> tlsCa();

        Optional<String> timeZone();

        @WithDefault("30s")
        Duration timeout();

        @WithDefault("6")
        int maxConnections();

        @WithDefault("50ms")
        Duration activePollInterval();

        @WithDefault("500ms")
        Duration quietPollInterval();

        @WithDefault("60s")
        Duration stallAfter();

        @WithDefault("0")
        int maxRowsPerSecond();

        Map<String, PerTable> tables();
    }

    interface PerTable {
        Optional<String> instance();

        Optional<List<String>> key();
    }
}
