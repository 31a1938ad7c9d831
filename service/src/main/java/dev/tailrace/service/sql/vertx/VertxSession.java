package dev.tailrace.service.sql.vertx;

import com.google.common.base.Throwables;
import dev.tailrace.service.sql.PooledSession;
import dev.tailrace.service.sql.SqlFailure;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.Traffic;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import io.vertx.mssqlclient.MSSQLConnection;
import io.vertx.mssqlclient.MSSQLException;
import io.vertx.sqlclient.PreparedStatement;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlResult;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection of the Vert.x client, and the statements prepared on it. */
final class VertxSession extends PooledSession {
    private static final int MAX_PREPARED = 1_024;
    private static final Collector<Row, ?, List<SqlRow>> ROWS =
            Collectors.mapping(VertxSession::copy, Collectors.toList());

    private final MSSQLConnection connection;
    private final Map<Signature, PreparedStatement> prepared = new LinkedHashMap<>(16, 0.75f, true);

    private VertxSession(MSSQLConnection connection, Traffic traffic) {
        super(traffic);
        this.connection = connection;
        connection.closeHandler(_ -> markLost());
        connection.exceptionHandler(_ -> markLost());
        // Without a handler the client logs each of the server's notices as a warning.
        connection.infoHandler(_ -> {});
    }

    static Uni<PooledSession> open(Vertx vertx, MSSQLConnectOptions options, Traffic traffic) {
        return await(() -> MSSQLConnection.connect(vertx, options))
                .map(connection -> new VertxSession(connection, traffic));
    }

    @Override
    protected Uni<Outcome> batch(String sql) {
        return await(() -> connection.query(sql).collecting(ROWS).execute()).map(VertxSession::outcome);
    }

    @Override
    protected Uni<Outcome> call(String sql, List<?> parameters) {
        Signature signature = new Signature(
                sql, parameters.stream().map(VertxSession::declaredType).toList());
        List<Object> values = parameters.stream()
                .<Object>map(value -> value instanceof byte[] bytes ? Buffer.buffer(bytes) : value)
                .toList();
        return await(() -> prepare(signature)
                        .compose(statement -> statement.query().collecting(ROWS).execute(Tuple.from(values))))
                .map(VertxSession::outcome)
                // A statement that failed to compile may have been given a handle that does not exist.
                .onFailure(failure -> failure instanceof SqlFailure refusal && refusal.leavesConnection())
                .invoke(() -> forget(signature));
    }

    private static Outcome outcome(SqlResult<List<SqlRow>> result) {
        return new Outcome(Objects.requireNonNullElse(result.value(), List.of()), result.rowCount());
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
        if (statement != null && isUsable()) {
            statement.close();
        }
    }

    @Override
    protected void disconnect() {
        connection.close();
    }

    private static SqlRow copy(Row row) {
        @Nullable Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getValue(i);
            values[i] = value instanceof BufferImpl buffer ? bytes(buffer) : value;
        }
        return new SqlRow(values);
    }

    /** The client gives each value an array of its own, which need not be copied. */
    private static byte[] bytes(BufferImpl buffer) {
        ByteBuf content = buffer.byteBuf();
        return ByteBufUtil.getBytes(content, 0, content.writerIndex(), false);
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
