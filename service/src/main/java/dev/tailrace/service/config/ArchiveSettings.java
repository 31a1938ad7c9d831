package dev.tailrace.service.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code tailrace.archive.*} settings. docs/archive.md describes each. */
@ConfigMapping(prefix = "tailrace.archive")
public interface ArchiveSettings {
    Map<String, Rule> rules();

    @WithDefault("1h")
    Duration purgeInterval();

    interface Rule {
        Optional<String> source();

        Optional<List<String>> tables();

        Optional<List<String>> columns();

        @WithDefault("insert,update,delete")
        List<String> operations();

        @WithDefault("false")
        boolean onlyChanged();

        Optional<String> keep();
    }
}
