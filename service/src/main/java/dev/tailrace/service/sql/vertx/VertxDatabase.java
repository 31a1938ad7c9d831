package dev.tailrace.service.sql.vertx;

import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.Database;
import dev.tailrace.service.sql.Endpoint;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A few connections through the Vert.x client. They are pooled here rather than by the client, because each keeps its
 * prepared statements, which the client's pool would leak on the server.
 */
public final class VertxDatabase implements Database {
    /** The client's cost grows with the square of the packets in a response. */
    private static final int PACKET_SIZE = 32_767;

    private final Vertx vertx;
    private final Endpoint endpoint;
    private final MSSQLConnectOptions options;
    private final Deque<VertxSession> idle = new ArrayDeque<>();
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int busy;
    private boolean closed;

    public VertxDatabase(Vertx vertx, Endpoint endpoint) {
        this.vertx = vertx;
        this.endpoint = endpoint;
        int timeoutMillis = Math.toIntExact(endpoint.timeout().toMillis());
        options = new MSSQLConnectOptions()
                .setHost(endpoint.host())
                .setPort(endpoint.port())
                .setDatabase(endpoint.database())
                .setUser(endpoint.username())
                .addProperty("appName", endpoint.application())
                .setPacketSize(PACKET_SIZE)
                .setConnectTimeout(Math.min(timeoutMillis, 10_000))
                .setIdleTimeoutUnit(TimeUnit.MILLISECONDS)
                .setSsl(endpoint.tls() != Endpoint.Tls.OFF)
                .setTrustAll(endpoint.tls() == Endpoint.Tls.TRUST);
        // The client cannot cancel a query. This closes the socket under a hung query, login or half-open connection.
        options.setReadIdleTimeout(timeoutMillis);
        if (endpoint.tls() == Endpoint.Tls.VERIFY) {
            options.setTrustOptions(NameCheckingTrust.options(endpoint.trustedCertificates()));
        }
    }

    @Override
    public <T> Uni<T> withSession(Function<SqlSession, Uni<T>> work) {
        return Uni.createFrom().emitter(result -> {
            waiting.add(() -> borrow().chain(session ->
                            Uni.createFrom().deferred(() -> work.apply(session)).eventually(() -> giveBack(session)))
                    .eventually(() -> {
                        busy--;
                        startWaiting();
                    })
                    .subscribe()
                    .with(result::complete, result::fail));
            startWaiting();
        });
    }

    private void startWaiting() {
        while (busy < endpoint.maxConnections() && !waiting.isEmpty()) {
            busy++;
            waiting.remove().run();
        }
    }

    private Uni<VertxSession> borrow() {
        while (!idle.isEmpty()) {
            VertxSession session = idle.pop();
            // The time-out counts from the last byte read, so a long-idle connection would leave a query too little.
            if (session.isUsable() && session.idleTime().multipliedBy(2).compareTo(endpoint.timeout()) < 0) {
                return Steps.just(session);
            }
            session.close();
        }
        return VertxSession.open(
                vertx,
                new MSSQLConnectOptions(options).setPassword(endpoint.password().get()));
    }

    private void giveBack(VertxSession session) {
        if (session.isUsable() && !closed) {
            idle.push(session);
        } else {
            session.close();
            // After a failover the others lead to the same wrong place.
            closeIdle();
        }
    }

    private void closeIdle() {
        idle.forEach(VertxSession::close);
        idle.clear();
    }

    @Override
    public void close() {
        closed = true;
        closeIdle();
    }
}
