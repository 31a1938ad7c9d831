package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A procedure, function or view written in Java. Arguments arrive in the order of the parameters, cast to their types;
 * every integer is a {@code Long}. A routine checks permissions itself, and fails by throwing a {@code SqlError}.
 */
public sealed interface Routine {
    /** The body ends each result set that it opens with {@link Results#done}. */
    record Procedure(List<Parameter> parameters, ProcedureBody body) implements Routine {}

    record ScalarFunction(List<SqlType> parameters, SqlType returns, ScalarBody body) implements Routine {}

    /** Without parameters, this is a view. */
    record TableFunction(List<SqlType> parameters, List<Column> columns, TableBody body) implements Routine {}

    /** A procedure's parameter, whose name starts with {@code @}. */
    record Parameter(
            String name,
            SqlType type,
            boolean required,
            @Nullable Object fallback) {
        public static Parameter required(String name, SqlType type) {
            return new Parameter(name, type, true, null);
        }

        public static Parameter optional(String name, SqlType type, @Nullable Object fallback) {
            return new Parameter(name, type, false, fallback);
        }
    }

    interface ProcedureBody {
        /** What the body leaves in {@code arguments} goes back to a caller that asked for {@code OUTPUT}. */
        void run(Context context, @Nullable Object[] arguments, Results results);
    }

    interface ScalarBody {
        @Nullable
        Object call(Context context, @Nullable Object[] arguments);
    }

    interface TableBody {
        /** The engine keeps the arrays, and turns each {@code Integer} in them into a {@code Long}. */
        List<Object[]> rows(Context context, @Nullable Object[] arguments);
    }
}
