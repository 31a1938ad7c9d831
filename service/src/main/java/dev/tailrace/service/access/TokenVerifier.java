package dev.tailrace.service.access;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_ISSUER_UNAVAILABLE;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_UNAUTHENTICATED;

import dev.tailrace.service.error.TailraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jose4j.http.Get;
import org.jose4j.json.JsonUtil;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.resolvers.JwksVerificationKeyResolver;
import org.jose4j.lang.JoseException;
import org.jspecify.annotations.Nullable;

/** Verifies the JWTs of one issuer. It blocks while it fetches the issuer's keys. */
final class TokenVerifier {
    private static final Logger LOG = Logger.getLogger(TokenVerifier.class);
    private static final List<String> ROLE_CLAIMS = List.of("roles", "groups");

    /** So long may a withdrawn key still be accepted. */
    private static final Duration KEYS_LAST = Duration.ofMinutes(5);

    /** An unknown key may be a new one, but nobody can make the service ask more often than this. */
    private static final Duration REFETCH_AFTER = Duration.ofSeconds(5);

    record Token(String subject, Set<String> roles, Instant expires) {}

    private final String issuer;
    private final String audience;
    private final Optional<String> location;
    private List<JsonWebKey> keys = List.of();
    private Instant fetched = Instant.MIN;

    TokenVerifier(String issuer, String audience, Optional<String> location) {
        this.issuer = issuer;
        this.audience = audience;
        this.location = location;
    }

    Token verify(String token) {
        try {
            JwtClaims claims = new JwtConsumerBuilder()
                    .setRequireExpirationTime()
                    .setRequireSubject()
                    .setExpectedIssuer(issuer)
                    .setExpectedAudience(audience)
                    .setAllowedClockSkewInSeconds(30)
                    .setVerificationKeyResolver((signature, nesting) -> new JwksVerificationKeyResolver(
                                    keys(signature.getKeyIdHeaderValue()))
                            .resolveKey(signature, nesting))
                    .build()
                    .processToClaims(token);
            Set<String> roles = new HashSet<>();
            for (String claim : ROLE_CLAIMS) {
                Object value = claims.getClaimValue(claim);
                (value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
                        .forEach(role -> roles.add(String.valueOf(role)));
            }
            Instant expires = Instant.ofEpochSecond(claims.getExpirationTime().getValue());
            if (!expires.isAfter(Instant.now())) {
                throw refusal("has expired");
            }
            return new Token(claims.getSubject(), roles, expires);
        } catch (InvalidJwtException invalid) {
            if (invalid.getCause() instanceof TailraceException unavailable) {
                throw unavailable;
            }
            // The library's message quotes the token.
            throw refusal(
                    invalid.hasExpired()
                            ? "has expired"
                            : "is malformed, wrongly signed, or not from " + issuer + " for " + audience);
        } catch (MalformedClaimException malformed) {
            throw refusal("has a malformed claim");
        }
    }

    private synchronized List<JsonWebKey> keys(@Nullable String id) {
        boolean known = keys.stream().anyMatch(key -> id == null || id.equals(key.getKeyId()));
        if (fetched.isBefore(Instant.now().minus(known ? KEYS_LAST : REFETCH_AFTER))) {
            try {
                keys = new JsonWebKeySet(fetchKeys()).getJsonWebKeys();
            } catch (IOException | JoseException failure) {
                LOG.warnf("Cannot get the signing keys of %s: %s", issuer, failure);
            }
            fetched = Instant.now();
        }
        if (keys.isEmpty()) {
            throw new TailraceException(
                    ERROR_REASON_ISSUER_UNAVAILABLE,
                    "The service cannot get the issuer's signing keys. Its log says why.");
        }
        return keys;
    }

    private String fetchKeys() throws IOException, JoseException {
        String from = location.isPresent()
                ? location.get()
                : String.valueOf(JsonUtil.parseJson(
                                download(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"))
                        .get("jwks_uri"));
        return location.isEmpty() || isUrl(from) ? download(from) : Files.readString(Path.of(from));
    }

    static boolean isUrl(String location) {
        return location.matches("(?i)https?://.*");
    }

    private static String download(String url) throws IOException {
        Get get = new Get();
        get.setConnectTimeout(3_000);
        get.setReadTimeout(3_000);
        get.setRetries(0);
        return get.get(url).getBody();
    }

    private static TailraceException refusal(String why) {
        return new TailraceException(ERROR_REASON_UNAUTHENTICATED, "The token " + why + ".");
    }
}
