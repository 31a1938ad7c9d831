package dev.tailrace.client.internal.rpc;

import dev.tailrace.client.UnavailableException;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** How a client proves itself and checks the server. */
public record Security(
        boolean tls,
        @Nullable Path trust,
        @Nullable Identity identity,
        @Nullable Callable<String> token) {
    public static final Security NONE = new Security(false, null, null, null);

    /** A client certificate. */
    public record Identity(Path chain, Path key) {}

    public Security withTls() {
        return new Security(true, trust, identity, token);
    }

    public Security withTrust(Path certificates) {
        return new Security(true, certificates, identity, token);
    }

    public Security withIdentity(Path chain, Path key) {
        return new Security(true, trust, new Identity(chain, key), token);
    }

    public Security withToken(Callable<String> supplier) {
        return new Security(tls, trust, identity, supplier);
    }

    ChannelCredentials credentials() throws IOException {
        if (!tls) {
            return InsecureChannelCredentials.create();
        }
        TlsChannelCredentials.Builder builder = TlsChannelCredentials.newBuilder();
        if (trust != null) {
            builder.trustManager(trust.toFile());
        }
        if (identity != null) {
            builder.keyManager(identity.chain.toFile(), identity.key.toFile());
        }
        return builder.build();
    }

    Metadata headers() {
        Metadata headers = new Metadata();
        if (token != null) {
            try {
                headers.put(
                        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
                        "Bearer " + token.call().strip());
            } catch (Exception e) {
                throw new UnavailableException("TOKEN_UNAVAILABLE", "Cannot get a bearer token: " + e, null, e);
            }
        }
        return headers;
    }
}
