package dev.tailrace.service.config;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.error.TailraceException;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.Config;

/** Refusals of settings, which Quarkus prints without a stack trace before it exits. */
public final class Checks {
    private Checks() {}

    public static ConfigurationException refusal(String message) {
        return new ConfigurationException(message.endsWith(".") ? message : message + ".");
    }

    public static void require(boolean condition, String message) {
        if (!condition) {
            throw refusal(message);
        }
    }

    /**
     * The framework's reader of settings files drops the letter after a lone CR, and keeps a byte order mark as part of the
     * first name. Either would leave a setting unset, and that can be one which narrows a grant.
     */
    public static void requireIntactNames(Config config) {
        for (String name : config.getPropertyNames()) {
            require(
                    !name.matches("(ailrace|uarkus)\\..*"),
                    "A settings file ends its lines with CR alone, so a setting was read as '" + name
                            + "'. Save the file with LF or CRLF line ends");
            require(
                    !name.matches("\\uFEFF(tailrace|quarkus)\\..*"),
                    "A settings file begins with a byte order mark, which hides its first setting. Save it as UTF-8 without one");
        }
    }

    public static <T> T required(Optional<T> value, String setting) {
        return value.orElseThrow(() -> refusal(setting + " is required"));
    }

    /** For work that refuses with a message that begins with the name of a setting under the prefix. */
    public static <T> T under(String prefix, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException wrong) {
            throw refusal(prefix + wrong.getMessage());
        }
    }

    public static Duration positive(Duration value, String setting) {
        require(value.toMillis() > 0 && value.toDays() < 7, setting + " must be between 1ms and a week");
        return value;
    }

    public static NamePattern tableName(String text, String setting) {
        try {
            return NamePattern.parse(text);
        } catch (TailraceException malformed) {
            throw refusal(setting + ": " + malformed.getMessage());
        }
    }
}
