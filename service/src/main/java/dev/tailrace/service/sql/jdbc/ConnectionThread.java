package dev.tailrace.service.sql.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import dev.tailrace.service.sql.SqlFailure;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/** Runs one connection's blocking calls in order, so that a silent server holds no thread that others need. */
final class ConnectionThread {
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setNameFormat("tailrace-jdbc-%d")
            .setDaemon(true)
            .build();

    private final ExecutorService executor = Executors.newSingleThreadExecutor(THREADS);
    private final Context loop;

    ConnectionThread(Context loop) {
        this.loop = loop;
    }

    /** Completes on the loop. A call that has begun is never interrupted. */
    <T> Uni<T> run(Callable<T> call) {
        return Uni.createFrom()
                .<T>emitter(result -> executor.execute(() -> {
                    try {
                        T value = call.call();
                        loop.runOnContext(_ -> result.complete(value));
                    } catch (Exception | LinkageError failure) {
                        loop.runOnContext(_ -> result.fail(translate(failure)));
                    }
                }))
                .onFailure(RejectedExecutionException.class)
                .transform(ended -> new SqlFailure(SqlFailure.CONNECTION, "The connection is closed", ended));
    }

    /** Lets the calls that are waiting finish. */
    void end() {
        executor.shutdown();
    }

    private static SqlFailure translate(Throwable failure) {
        if (failure instanceof SQLServerException refusal && refusal.getSQLServerError() != null) {
            return new SqlFailure(
                    refusal.getErrorCode(), refusal.getSQLServerError().getErrorMessage(), refusal);
        }
        // The id differs each time, and would make every failed poll look like a new problem.
        String message = String.valueOf(failure.getMessage()).replaceFirst("\\s*ClientConnectionId:.*", "");
        return new SqlFailure(
                failure instanceof SQLException error ? error.getErrorCode() : SqlFailure.CONNECTION, message, failure);
    }
}
