package dev.tailrace.service.config;

import com.google.common.base.Suppliers;
import io.smallrye.config.Expressions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** A password or key, given in a setting or in the file that its {@code -file} twin names. A file may change at any time. */
public final class Secret implements Supplier<String> {
    private static final Logger LOG = Logger.getLogger(Secret.class);
    private static final Duration REREAD_AFTER = Duration.ofSeconds(1);

    private final Supplier<String> value;

    private Secret(Supplier<String> value) {
        this.value = value;
    }

    /** A value is taken literally, dollar signs included, unless it is wholly one {@code ${NAME}}. */
    public static Optional<Secret> find(Config config, String setting) {
        Optional<String> given = Expressions.withoutExpansion(() -> config.getOptionalValue(setting, String.class))
                .flatMap(raw -> raw.matches("\\$\\{[^{}]+}")
                        ? config.getOptionalValue(setting, String.class)
                        : Optional.of(raw));
        Optional<Path> file = config.getOptionalValue(setting + "-file", String.class)
                .map(String::strip)
                .map(Path::of);
        Checks.require(given.isEmpty() || file.isEmpty(), setting + " and " + setting + "-file are both set. Keep one");
        return given.map(text -> new Secret(() -> text)).or(() -> file.map(path -> ofFile(setting + "-file", path)));
    }

    private static Secret ofFile(String setting, Path file) {
        try {
            read(file);
        } catch (IOException unreadable) {
            throw Checks.refusal(setting + " names " + file + ", which cannot be read");
        }
        return new Secret(Suppliers.memoizeWithExpiration(
                () -> {
                    try {
                        return read(file);
                    } catch (IOException unreadable) {
                        LOG.warnf("%s names %s, which can no longer be read.", setting, file);
                        return "";
                    }
                },
                REREAD_AFTER));
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).replaceFirst("[\r\n]+\\z", "");
    }

    @Override
    public String get() {
        return value.get();
    }

    @Override
    public String toString() {
        return "<secret>";
    }
}
