package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Types;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled expression. One that only reads a column tells its slot and position; for others they are -1. */
public record Value(SqlType type, Code code, int slot, int position) {
    /** The bare NULL, which converts to anything. */
    public static final Value NULL = new Value(Types.INT, frame -> null);

    public interface Code {
        @Nullable
        Object run(Frame frame);
    }

    /** Works on values that are not null. */
    public interface Strict {
        @Nullable
        Object apply(Object[] arguments);
    }

    public Value(SqlType type, Code code) {
        this(type, code, -1, -1);
    }

    public static Value column(SqlType type, int slot, int position) {
        return new Value(type, frame -> frame.rows[slot][position], slot, position);
    }

    /** A function that gives NULL if any argument is NULL. */
    static Value strict(SqlType type, List<Value> arguments, Strict body) {
        return new Value(type, frame -> {
            Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments.get(i).get(frame);
                if (values[i] == null) {
                    return null;
                }
            }
            return body.apply(values);
        });
    }

    public static Object[] row(List<Value> values, Frame frame) {
        Object[] row = new Object[values.size()];
        for (int i = 0; i < row.length; i++) {
            row[i] = values.get(i).get(frame);
        }
        return row;
    }

    static SqlType commonType(List<Value> values) {
        return values.stream()
                .filter(value -> !value.untyped())
                .map(Value::type)
                .reduce(Types::common)
                .orElse(Types.INT);
    }

    public @Nullable Object get(Frame frame) {
        return code.run(frame);
    }

    boolean untyped() {
        return equals(NULL);
    }

    boolean sameColumn(Value other) {
        return slot >= 0 && slot == other.slot && position == other.position;
    }

    public Value map(SqlType result, Function<Object, Object> function) {
        return new Value(result, frame -> {
            Object value = code.run(frame);
            return value == null ? null : function.apply(value);
        });
    }

    public Value cast(SqlType to, int style) {
        return untyped() ? new Value(to, code) : type.equals(to) ? this : map(to, Casts.between(type, to, style));
    }

    public Value cast(SqlType to) {
        return cast(to, Casts.NO_STYLE);
    }

    /** Converts as an assignment does. */
    public Value assignTo(SqlType to) {
        Casts.requireImplicit(type, to);
        return cast(to);
    }
}
