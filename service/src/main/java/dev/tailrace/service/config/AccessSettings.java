package dev.tailrace.service.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code tailrace.access.*} settings. docs/security.md describes each. */
@ConfigMapping(prefix = "tailrace.access")
public interface AccessSettings {
    Map<String, CallerSettings> callers();

    Jwt jwt();

    interface Jwt {
        Optional<String> issuer();

        Optional<String> audience();

        /** A URL or a file. By default it is found from the issuer's OpenID configuration. */
        Optional<String> jwks();
    }

    interface CallerSettings {
        /** Declared so that it is a known setting. {@link Secret} reads it, as it does the file. */
        Optional<String> apiKey();

        Optional<String> apiKeyFile();

        Optional<List<String>> jwtSubjects();

        Optional<List<String>> jwtRoles();

        Optional<String> certificateSubject();

        Map<String, GrantSettings> grants();

        /** The sources that it administers. */
        Optional<List<String>> admin();

        @WithDefault("false")
        boolean metrics();
    }

    interface GrantSettings {
        Optional<String> source();

        Optional<List<String>> tables();

        Optional<List<String>> columns();
    }
}
