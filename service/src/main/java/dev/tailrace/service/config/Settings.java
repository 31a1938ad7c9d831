package dev.tailrace.service.config;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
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

    @WithDefault("false")
    boolean allowPlaintext();

    @WithDefault("5s")
    Duration heartbeatInterval();

    @WithDefault("32M")
    MemorySize cacheSize();

    @WithDefault("32M")
    MemorySize inFlightSize();

    @WithDefault("128M")
    MemorySize maxValueSize();

    @WithDefault("2000")
    int maxSubscribers();

    @WithDefault("1h")
    Duration maxStreamAge();

    ConnectionSettings state();

    @WithDefault("15s")
    Duration leaseDuration();

    interface SourceSettings extends ConnectionSettings {
        Optional<String> adminUsername();

        /** As with the password, {@link Secret} reads it and the file. */
        Optional<String> adminPassword();

        Optional<String> adminPasswordFile();

        Optional<String> timeZone();

        @WithDefault("50ms")
        Duration activePollInterval();

        @WithDefault("600ms")
        Duration quietPollInterval();

        @WithDefault("60s")
        Duration stallAfter();

        /** That of the cleanup job, which a reader may not look up. Only the metrics and the console use it. */
        @WithDefault("3d")
        Duration retention();

        @WithDefault("0")
        int maxRowsPerSecond();

        Map<String, PerTable> tables();
    }

    interface PerTable {
        Optional<String> instance();

        Optional<List<String>> key();

        Optional<String> changedBy();
    }
}
