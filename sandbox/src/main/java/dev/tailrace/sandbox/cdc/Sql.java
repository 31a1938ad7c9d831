package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Short ways to send SQL to the engine, and rows to a client. */
final class Sql {
    static final SqlType LSN = SqlType.sized(SqlType.Kind.BINARY, Lsn.BYTES);
    static final SqlType MASK = SqlType.sized(SqlType.Kind.VARBINARY, 128);

    private Sql() {}

    /** Parameters are LSNs, whole numbers, text and {@code datetime} values. */
    static List<Object[]> run(Context context, String sql, @Nullable Object... parameters) {
        return context.query(sql, Arrays.stream(parameters).map(Sql::typed).toArray(TypedValue[]::new));
    }

    /** The first value of the first row, if there is one. */
    static @Nullable Object value(Context context, String sql, @Nullable Object... parameters) {
        List<Object[]> rows = run(context, sql, parameters);
        return rows.isEmpty() ? null : rows.get(0)[0];
    }

    @SuppressWarnings("NullAway") // The engine's rows hold nulls, though their type cannot say so.
    static Object[] row(@Nullable Object... values) {
        return values;
    }

    static void send(Results results, List<Column> columns, List<Object[]> rows) {
        results.columns(columns);
        rows.forEach(results::row);
        results.done(Results.Statement.SELECT, rows.size());
    }

    static String quote(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    static String text(@Nullable Object argument) {
        return Objects.toString(argument, "");
    }

    private static TypedValue typed(@Nullable Object value) {
        if (value instanceof Number number) {
            return new TypedValue(Types.BIGINT, number.longValue());
        }
        return new TypedValue(
                value instanceof byte[] ? LSN : value instanceof LocalDateTime ? Types.DATETIME : Types.STRING, value);
    }
}
