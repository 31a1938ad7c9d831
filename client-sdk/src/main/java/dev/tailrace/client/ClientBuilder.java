package dev.tailrace.client;

import dev.tailrace.client.internal.DefaultClient;
import dev.tailrace.client.internal.rpc.Backoff;
import dev.tailrace.client.internal.rpc.NettyEndpoint;
import dev.tailrace.client.internal.rpc.Security;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** The settings of a {@link TailraceClient}. */
public final class ClientBuilder {
    private final List<String> endpoints;
    private Duration timeout = Duration.ofSeconds(30);
    private Backoff backoff = Backoff.DEFAULT;
    private Security security = Security.NONE;

    ClientBuilder(List<String> endpoints) {
        this.endpoints = endpoints;
    }

    /** How long a look-up, or the first message of a subscription, may take. The default is 30 seconds. */
    public ClientBuilder timeout(Duration timeout) {
        if (timeout.toMillis() <= 0) {
            throw new IllegalArgumentException("The timeout must be at least a millisecond: " + timeout);
        }
        this.timeout = timeout;
        return this;
    }

    /** The delay before a reconnect doubles from first to longest, less up to half at random: by default 100 ms to 10 s. */
    public ClientBuilder backoff(Duration first, Duration longest) {
        backoff = new Backoff(first, longest);
        return this;
    }

    /** Uses TLS, and verifies the server's name and chain against the JVM's trust store. */
    public ClientBuilder tls() {
        security = security.withTls();
        return this;
    }

    /** Uses TLS, and trusts only the certificates in this PEM file. It is read again for each connection. */
    public ClientBuilder trust(Path certificates) {
        security = security.withTrust(certificates);
        return this;
    }

    /** Uses mutual TLS, with a PEM chain and its unencrypted PKCS #8 key. They are read again for each connection. */
    public ClientBuilder identity(Path chain, Path key) {
        security = security.withIdentity(chain, key);
        return this;
    }

    /** Sends a bearer token, and asks for it again before each call. Needs TLS, except to a loopback address. */
    public ClientBuilder bearerToken(Callable<String> token) {
        security = security.withToken(token);
        return this;
    }

    /** Returns the client, which connects when it is first used. */
    public TailraceClient build() {
        return new DefaultClient(NettyEndpoint.parse(endpoints, security), timeout, backoff);
    }
}
