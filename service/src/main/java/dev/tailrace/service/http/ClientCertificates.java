package dev.tailrace.service.http;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;

/**
 * Asks clients for a certificate once there is a trust store to check it against. Quarkus's own setting for this is
 * fixed at build time, and without a trust store would accept whatever the JVM's public authorities have signed.
 */
@Singleton
public final class ClientCertificates implements HttpServerOptionsCustomizer {

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        if (options.getTrustOptions() != null) {
            options.setClientAuth(ClientAuth.REQUEST);
        }
    }
}
