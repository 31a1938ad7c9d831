package dev.tailrace.service.access;

import java.security.Principal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** What a request says of its sender. */
public final class Credentials {
    private static final Pattern BEARER = Pattern.compile("(?i)\\s*bearer\\s+(\\S+)\\s*");

    private final @Nullable String authorization;
    private final @Nullable SSLSession tls;

    public Credentials(@Nullable String authorization, @Nullable SSLSession tls) {
        this.authorization = authorization;
        this.tls = tls;
    }

    Optional<String> token() {
        return Optional.ofNullable(authorization)
                .map(BEARER::matcher)
                .filter(Matcher::matches)
                .map(bearer -> bearer.group(1));
    }

    /** The subject of a client certificate that the TLS handshake verified. */
    Optional<Principal> certificate() {
        try {
            return tls == null ? Optional.empty() : Optional.of(tls.getPeerPrincipal());
        } catch (SSLPeerUnverifiedException none) {
            return Optional.empty();
        }
    }
}
