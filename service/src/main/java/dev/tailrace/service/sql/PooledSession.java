package dev.tailrace.service.sql;

import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A driver's connection as a {@link Pool} holds it: this knows whether it can be used again. Confined to one loop. */
public abstract class PooledSession implements SqlSession {
    /** The Vert.x client's cost grows with the square of the packets in a response. */
    public static final int PACKET_SIZE = 32_767;

    private final Traffic traffic;
    private boolean usable = true;
    private long lastUsed = System.nanoTime();

    /** What a statement gave: the rows of its result, and the number that it changed. */
    public record Outcome(List<SqlRow> rows, long changed) {}

    protected PooledSession(Traffic traffic) {
        this.traffic = traffic;
    }

    /** Runs the text as it is. Like {@link #call}, it completes on the loop and fails with a {@link SqlFailure}. */
    protected abstract Uni<Outcome> batch(String sql);

    /** Runs the text with parameters, in a scope of its own. */
    protected abstract Uni<Outcome> call(String sql, List<?> parameters);

    protected abstract void disconnect();

    @Override
    public final Uni<List<SqlRow>> query(String sql, List<?> parameters) {
        return watch(call(sql, parameters)).map(Outcome::rows);
    }

    @Override
    public final Uni<Long> execute(String sql, List<?> parameters) {
        return watch(parameters.isEmpty() ? batch(sql) : call(sql, parameters)).map(Outcome::changed);
    }

    /** The connection is not used again after a failure, and closing it rolls back whatever the server has left open. */
    @Override
    public final <T> Uni<T> inTransaction(Supplier<Uni<T>> work) {
        return execute("BEGIN TRANSACTION", List.of())
                .chain(work::get)
                .call(() -> execute("COMMIT TRANSACTION", List.of()))
                .onFailure()
                .invoke(this::close);
    }

    private Uni<Outcome> watch(Uni<Outcome> statement) {
        return statement
                .onFailure(SqlFailure.class)
                .invoke(failure -> {
                    traffic.failures++;
                    usable &= failure.leavesConnection();
                })
                .eventually(() -> {
                    traffic.statements++;
                    lastUsed = System.nanoTime();
                });
    }

    protected final void markLost() {
        usable = false;
    }

    protected final boolean isUsable() {
        return usable;
    }

    final Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - lastUsed);
    }

    final void close() {
        usable = false;
        disconnect();
    }
}
