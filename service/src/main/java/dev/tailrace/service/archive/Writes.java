package dev.tailrace.service.archive;

import dev.tailrace.service.loop.Lane;
import dev.tailrace.service.loop.Loop;
import dev.tailrace.service.sql.SqlSession;
import dev.tailrace.service.state.Leases;
import dev.tailrace.service.state.StateDatabase;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** The way into the archive for the holder of one lease. Any thread may use it. */
final class Writes {
    private final StateDatabase state;
    private final Leases leases;
    private final String group;
    private final long token;
    private final Lane turns = new Lane();
    private final Lane ahead = new Lane();

    Writes(StateDatabase state, Leases leases, String group, long token) {
        this.state = state;
        this.leases = leases;
        this.group = group;
        this.token = token;
    }

    long token() {
        return token;
    }

    Loop loop() {
        return state.loop();
    }

    /** One job at a time, so that no transaction waits for another's lock. */
    <T> Uni<T> inTurn(Supplier<Uni<T>> job) {
        return loop().call(() -> turns.run(() -> job.get().emitOn(loop()::execute)));
    }

    /**
     * Prepares a job on another thread while the one before it has its turn. Such jobs keep their order, and only one is
     * ahead, so that two batches are held decoded however many tables there are.
     */
    <P, T> Uni<T> inTurn(Supplier<P> prepare, Function<P, Uni<T>> job) {
        return loop().call(() -> ahead.run(() -> loop().offload(prepare).chain(prepared -> {
                    CompletableFuture<Void> begun = new CompletableFuture<>();
                    CompletableFuture<T> done = inTurn(() -> {
                                begun.complete(null);
                                return job.apply(prepared);
                            })
                            .subscribeAsCompletionStage();
                    return Uni.createFrom().completionStage(begun).map(_ -> done);
                })))
                .chain(done -> Uni.createFrom().completionStage(done));
    }

    /** Runs the work in a transaction, unless the lease has changed hands. */
    <T> Uni<T> run(Function<SqlSession, Uni<T>> work) {
        return state.run(sql ->
                sql.inTransaction(() -> leases.save(sql, group, 0, token, "").chain(() -> work.apply(sql))));
    }

    /** Whether a quiet table's position, last stored at that time, is worth a transaction again. */
    boolean isDue(long savedAt) {
        return loop().since(savedAt).compareTo(leases.duration()) >= 0;
    }
}
