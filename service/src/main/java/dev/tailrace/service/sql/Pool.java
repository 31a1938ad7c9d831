package dev.tailrace.service.sql;

import dev.tailrace.service.loop.Steps;
import io.smallrye.mutiny.Uni;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * A few connections of either driver. They are pooled here rather than by the Vert.x client, because each keeps its
 * prepared statements, which that client's pool would leak on the server.
 */
public final class Pool implements Database {
    private final Endpoint endpoint;
    private final Driver driver;
    private final Traffic traffic = new Traffic();
    private final CompletableFuture<Void> firstLogin = new CompletableFuture<>();
    private final Deque<PooledSession> idle = new ArrayDeque<>();
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private int busy;
    private boolean closed;

    public Pool(Endpoint endpoint, Driver driver) {
        this.endpoint = endpoint;
        this.driver = driver;
    }

    @Override
    public <T> Uni<T> withSession(Function<SqlSession, Uni<T>> work) {
        return Uni.createFrom().emitter(result -> {
            waiting.add(() -> Uni.createFrom()
                    .deferred(this::borrow)
                    .chain(session ->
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

    private Uni<PooledSession> borrow() {
        while (!idle.isEmpty()) {
            PooledSession session = idle.pop();
            // The time-out counts from the last byte read, so a long-idle connection would leave a query too little.
            if (session.isUsable() && session.idleTime().multipliedBy(2).compareTo(endpoint.timeout()) < 0) {
                return Steps.just(session);
            }
            session.close();
        }
        return driver.connect(traffic)
                .onFailure()
                .invoke(() -> traffic.failures++)
                .call(session ->
                        session.execute(SqlSession.SETUP, List.of()).onFailure().invoke(session::close))
                .invoke(() -> {
                    traffic.logins++;
                    firstLogin.complete(null);
                });
    }

    private void giveBack(PooledSession session) {
        if (session.isUsable() && !closed) {
            idle.push(session);
        } else {
            session.close();
            // After a failover the others lead to the same wrong place.
            closeIdle();
        }
    }

    public void closeIdle() {
        idle.forEach(PooledSession::close);
        idle.clear();
    }

    @Override
    public void close() {
        closed = true;
        closeIdle();
    }

    /** Completes once the database has accepted a login. Any thread may call it. */
    public CompletionStage<Void> firstLogin() {
        return firstLogin;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** How many connections are at work. */
    public int busy() {
        return busy;
    }

    /** How many pieces of work wait for a connection. */
    public int waiting() {
        return waiting.size();
    }
}
