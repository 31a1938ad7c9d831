package dev.tailrace.service.sql.vertx;

import dev.tailrace.service.sql.Driver;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.PooledSession;
import dev.tailrace.service.sql.Traffic;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import java.util.concurrent.TimeUnit;

/** Connects through the Vert.x client, which needs no threads of its own. */
public final class VertxDriver implements Driver {
    private final Vertx vertx;
    private final Endpoint endpoint;
    private final MSSQLConnectOptions options;

    public VertxDriver(Vertx vertx, Endpoint endpoint) {
        this.vertx = vertx;
        this.endpoint = endpoint;
        options = new MSSQLConnectOptions()
                .setHost(endpoint.host())
                .setPort(endpoint.port())
                .setDatabase(endpoint.database())
                .setUser(endpoint.username())
                .addProperty("appName", endpoint.application())
                .setPacketSize(PooledSession.PACKET_SIZE)
                .setConnectTimeout(Math.toIntExact(endpoint.connectTimeout().toMillis()))
                .setIdleTimeoutUnit(TimeUnit.MILLISECONDS)
                .setSsl(endpoint.tls() != Endpoint.Tls.OFF)
                .setTrustAll(endpoint.tls() == Endpoint.Tls.TRUST);
        // The client cannot cancel a query. This closes the socket under a hung query, login or half-open connection.
        options.setReadIdleTimeout(Math.toIntExact(endpoint.timeout().toMillis()));
        if (endpoint.tls() == Endpoint.Tls.VERIFY) {
            options.setTrustOptions(NameCheckingTrust.options(endpoint.trustedCertificates()));
        }
    }

    @Override
    public Uni<PooledSession> connect(Traffic traffic) {
        return VertxSession.open(
                vertx,
                new MSSQLConnectOptions(options).setPassword(endpoint.password().get()),
                traffic);
    }
}
