package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.types.Types;
import org.jspecify.annotations.Nullable;

/** The number in a TOP, OFFSET or FETCH. */
public record RowCount(Value value) {
    public static RowCount of(Compiler compiler, @Nullable Expression count, Scope scope, long fallback) {
        return new RowCount(
                count == null
                        ? new Value(Types.BIGINT, frame -> fallback)
                        : compiler.value(count, scope).cast(Types.BIGINT));
    }

    public long get(Frame frame) {
        if (value.get(frame) instanceof Long count && count >= 0) {
            return count;
        }
        throw new SqlError(1014, 15, "A TOP or FETCH clause contains an invalid value.");
    }
}
