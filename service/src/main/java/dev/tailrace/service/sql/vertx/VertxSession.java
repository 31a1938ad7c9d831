package dev.tailrace.service.sql.vertx;

import com.google.common.base.Throwables;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import io.vertx.mssqlclient.MSSQLConnection;
import io.vertx.mssqlclient.MSSQLException;
import io.vertx.sqlclient.PreparedStatement;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlResult;
import io.vertx.sqlclient.Tuple;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection of the Vert.x client, and the statements prepared on it. */
final class VertxSession implements SqlSession {
    private static final int MAX_PREPARED = 1_024;
    private static final Collector<Row, ?, List<SqlRow>> ROWS =
            Collectors.mapping(VertxSession::copy, Collectors.toList());

    private final MSSQLConnection connection;
    private final Map<Signature, PreparedStatement> prepared = new LinkedHashMap<>(16, 0.75f, true);
    private boolean usable = true;
    private long lastUsed = System.nanoTime();

    private VertxSession(MSSQLConnection connection) {
        this.connection = connection;
        connection.closeHandler(ignored -> usable = false);
        connection.exceptionHandler(ignored -> usable = false);
        // Without a handler the client logs each of the server's notices as a warning.
        connection.infoHandler(ignored -> {});
    }

    static Uni<VertxSession> open(Vertx vertx, MSSQLConnectOptions options) {
        return await(() -> MSSQLConnection.connect(vertx, options).compose(connection -> {
            VertxSession session = new VertxSession(connection);
            return connection.query(SETUP).execute().map(session).onFailure(ignored -> session.close());
        }));
    }

    @Override
    public Uni<List<SqlRow>> query(String sql, List<?> parameters) {
        return run(sql, parameters).map(SqlResult::value);
    }

    @Override
    public Uni<Long> execute(String sql, List<?> parameters) {
        return (parameters.isEmpty() ? batch(sql) : run(sql, parameters)).map(result -> (long) result.rowCount());
    }

    /** The connection is not used again after a failure, and closing it rolls back whatever the server has left open. */
    @Override
    public <T> Uni<T> inTransaction(Supplier<Uni<T>> work) {
        return batch("BEGIN TRANSACTION")
                .chain(work::get)
                .call(() -> batch("COMMIT TRANSACTION"))
                .onFailure()
                .invoke(this::close);
    }

    private Uni<SqlResult<List<SqlRow>>> batch(String sql) {
        return watch(await(() -> connection.query(sql).collecting(ROWS).execute()));
    }

    private Uni<SqlResult<List<SqlRow>>> run(String sql, List<?> parameters) {
        Signature signature = new Signature(
                sql, parameters.stream().map(VertxSession::declaredType).toList());
        List<Object> values = parameters.stream()
                .<Object>map(value -> value instanceof byte[] bytes ? Buffer.buffer(bytes) : value)
                .toList();
        return watch(await(() -> prepare(signature)
                        .compose(statement -> statement.query().collecting(ROWS).execute(Tuple.from(values)))))
                // A statement that failed to compile may have been given a handle that does not exist.
                .onFailure()
                .invoke(() -> forget(signature));
    }

    private <T> Uni<T> watch(Uni<T> statement) {
        return statement
                .onFailure(SqlFailure.class)
                .invoke(failure -> usable &= failure.leavesConnection())
                .eventually(() -> {
                    lastUsed = System.nanoTime();
                });
    }

    /** The client declares parameters by the first values that it sees, and would cut longer ones to that size. */
    private record Signature(String sql, List<String> types) {}

    private static String declaredType(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length > 8_000 ? "varbinary(max)" : "varbinary";
        }
        return value instanceof String text ? (text.length() > 4_000 ? "nvarchar(max)" : "nvarchar") : "bigint";
    }

    private Future<PreparedStatement> prepare(Signature signature) {
        PreparedStatement known = prepared.get(signature);
        if (known != null) {
            return Future.succeededFuture(known);
        }
        if (prepared.size() == MAX_PREPARED) {
            forget(prepared.keySet().iterator().next());
        }
        return connection.prepare(signature.sql()).onSuccess(statement -> prepared.put(signature, statement));
    }

    private void forget(Signature signature) {
        PreparedStatement statement = prepared.remove(signature);
        if (statement != null && usable) {
            statement.close();
        }
    }

    boolean isUsable() {
        return usable;
    }

    Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - lastUsed);
    }

    void close() {
        usable = false;
        connection.close();
    }

    private static SqlRow copy(Row row) {
        @Nullable Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getValue(i);
            values[i] = value instanceof Buffer buffer ? buffer.getBytes() : value;
        }
        return new SqlRow(values);
    }

    private static <T> Uni<T> await(Supplier<Future<T>> call) {
        return Uni.createFrom()
                .emitter(result -> call.get().onComplete(result::complete, failure -> result.fail(translate(failure))));
    }

    private static SqlFailure translate(Throwable failure) {
        if (failure instanceof MSSQLException error) {
            return new SqlFailure(error.getErrorCode(), error.errorMessage(), error);
        }
        Throwable root = Throwables.getRootCause(failure);
        return new SqlFailure(
                SqlFailure.CONNECTION,
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()),
                failure);
    }
}
