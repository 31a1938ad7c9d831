package dev.tailrace.service.access;

import dev.tailrace.service.catalog.NamePattern;
import dev.tailrace.service.config.AccessSettings;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.Secret;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.eclipse.microprofile.config.Config;

/** A caller of the settings, and the credentials by which it is known. */
record Account(
        Caller caller,
        Optional<Secret> apiKeys,
        List<String> subjects,
        List<String> roles,
        Optional<X500Principal> certificate) {
    private static final int MIN_KEY_LENGTH = 16;

    static Account of(Config config, String name, AccessSettings.CallerSettings settings, Set<String> sources) {
        String prefix = "tailrace.access.callers." + name + ".";
        List<Grant> grants = new ArrayList<>();
        settings.grants().forEach((label, grant) -> {
            String setting = prefix + "grants." + label + ".";
            grants.add(new Grant(
                    source(Checks.required(grant.source(), setting + "source"), setting + "source", sources),
                    Checks.required(grant.tables(), setting + "tables").stream()
                            .map(table -> Checks.tableName(table, setting + "tables"))
                            .toList(),
                    grant.columns().orElse(List.of()).stream()
                            .map(NamePattern::unquote)
                            .toList()));
        });
        List<String> administers = stripped(settings.admin()).stream()
                .map(source -> source(source, prefix + "admin", sources))
                .toList();
        Account account = new Account(
                new Caller(name, name, grants, administers, settings.metrics(), Optional.empty()),
                Secret.find(config, prefix + "api-key"),
                stripped(settings.jwtSubjects()),
                stripped(settings.jwtRoles()),
                settings.certificateSubject().map(subject -> subject(subject, prefix)));
        Checks.require(
                account.apiKeys.isPresent() || account.usesTokens() || account.certificate.isPresent(),
                prefix + "api-key, api-key-file, jwt-subjects, jwt-roles or certificate-subject is required");
        Checks.require(
                account.apiKeys.isEmpty() || account.keys().findAny().isPresent(),
                prefix + "api-key must have at least " + MIN_KEY_LENGTH + " characters");
        return account;
    }

    private static String source(String name, String setting, Set<String> sources) {
        Checks.require(
                sources.stream().anyMatch(source -> Grant.names(name.strip(), source)),
                setting + " names '" + name + "', which is not a source");
        return name.strip();
    }

    private static X500Principal subject(String name, String prefix) {
        try {
            return new X500Principal(name);
        } catch (IllegalArgumentException malformed) {
            throw Checks.refusal(
                    prefix + "certificate-subject must be a distinguished name such as CN=billing,O=Example");
        }
    }

    private static List<String> stripped(Optional<List<String>> values) {
        return values.orElse(List.of()).stream().map(String::strip).toList();
    }

    boolean usesTokens() {
        return !subjects.isEmpty() || !roles.isEmpty();
    }

    /** A file can hold several keys, one to a line, so that the old and the new overlap. */
    Stream<String> keys() {
        return apiKeys.stream()
                .flatMap(secret -> secret.get().lines())
                .map(String::strip)
                .filter(key -> key.length() >= MIN_KEY_LENGTH);
    }

    boolean hasKey(String given) {
        byte[] bytes = given.getBytes(StandardCharsets.UTF_8);
        return keys().anyMatch(key -> MessageDigest.isEqual(bytes, key.getBytes(StandardCharsets.UTF_8)));
    }

    boolean matches(TokenVerifier.Token token) {
        return subjects.contains(token.subject()) || !Collections.disjoint(roles, token.roles());
    }
}
