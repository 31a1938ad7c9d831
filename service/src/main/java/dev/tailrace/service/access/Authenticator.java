package dev.tailrace.service.access;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_PERMISSION_DENIED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_UNAUTHENTICATED;

import dev.tailrace.service.config.AccessSettings;
import dev.tailrace.service.config.Checks;
import dev.tailrace.service.config.ListenGuard;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.net.URI;
import java.security.Principal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.eclipse.microprofile.config.Config;

/** Finds the caller of the settings that some credentials belong to. With no callers in the settings, it lets anyone in. */
public final class Authenticator {
    private final List<Account> accounts;
    private final Optional<TokenVerifier> verifier;

    public Authenticator(Config config, AccessSettings settings, Set<String> sources) {
        accounts = new TreeMap<>(settings.callers())
                .entrySet().stream()
                        .map(caller -> Account.of(config, caller.getKey(), caller.getValue(), sources))
                        .toList();
        AccessSettings.Jwt jwt = settings.jwt();
        boolean usesTokens = accounts.stream().anyMatch(Account::usesTokens);
        Checks.require(
                usesTokens || jwt.issuer().isEmpty(),
                "tailrace.access.jwt.issuer is set, but no caller has jwt-subjects or jwt-roles");
        verifier = usesTokens
                ? Optional.of(new TokenVerifier(
                        Checks.required(jwt.issuer(), "tailrace.access.jwt.issuer")
                                .strip(),
                        Checks.required(jwt.audience(), "tailrace.access.jwt.audience")
                                .strip(),
                        jwt.jwks().map(String::strip)))
                : Optional.empty();
        jwt.jwks()
                .or(jwt::issuer)
                .filter(TokenVerifier::isUrl)
                .map(url -> URI.create(url.strip()))
                .ifPresent(url -> Checks.require(
                        url.getScheme().equalsIgnoreCase("https") || ListenGuard.isLoopback(url.getHost()),
                        "tailrace.access.jwt needs https, since whoever can alter the signing keys can be any caller"));
    }

    public boolean isOn() {
        return !accounts.isEmpty();
    }

    /** The caller of a {@link Caller#name}, unless the settings no longer have all that it stands for. */
    public Optional<Caller> named(String name) {
        List<String> parts = List.of(name.split("\\+", -1));
        List<Caller> callers = accounts.stream()
                .map(Account::caller)
                .filter(each -> each.name().equals(name) || parts.contains(each.name()))
                .toList();
        return isOn()
                ? Optional.of(Caller.of(callers, name, Optional.empty())).filter(found -> found.includes(name))
                : Optional.of(Caller.ANYONE);
    }

    /** A bearer token, if there is one, decides. The result may come on any thread. */
    public Uni<Caller> identify(Credentials credentials) {
        return Uni.createFrom().deferred(() -> {
            if (!isOn()) {
                return Steps.just(Caller.ANYONE);
            }
            Optional<String> token = credentials.token();
            return token.isPresent() ? ofToken(token.get()) : Steps.just(ofCertificate(credentials));
        });
    }

    private Uni<Caller> ofToken(String token) {
        Optional<Account> keyed =
                accounts.stream().filter(account -> account.hasKey(token)).findFirst();
        if (keyed.isPresent()) {
            return Steps.just(keyed.get().caller());
        }
        TokenVerifier jwt = verifier.filter(any -> token.contains("."))
                .orElseThrow(() -> new TailraceException(ERROR_REASON_UNAUTHENTICATED, "The API key is not known."));
        return Uni.createFrom()
                .item(() -> jwt.verify(token))
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .map(verified -> matching(
                        account -> account.matches(verified), verified.subject(), Optional.of(verified.expires())));
    }

    private Caller ofCertificate(Credentials credentials) {
        Principal subject = credentials
                .certificate()
                .orElseThrow(
                        () -> new TailraceException(
                                ERROR_REASON_UNAUTHENTICATED,
                                "This service needs credentials: an API key or a JWT as a bearer token, or a client certificate."));
        return matching(
                account -> account.certificate().filter(subject::equals).isPresent(),
                subject.getName(),
                Optional.empty());
    }

    private Caller matching(Predicate<Account> test, String identity, Optional<Instant> expires) {
        List<Caller> callers =
                accounts.stream().filter(test).map(Account::caller).toList();
        if (callers.isEmpty()) {
            throw new TailraceException(
                    ERROR_REASON_PERMISSION_DENIED,
                    "'" + identity + "' is granted nothing. The service's operator can add it as a caller.");
        }
        return Caller.of(callers, identity, expires);
    }
}
