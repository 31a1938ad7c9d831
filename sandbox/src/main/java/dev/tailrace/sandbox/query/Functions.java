package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The built-in functions that need no session. */
final class Functions {
    private record Definition(int least, int most, Function<List<Value>, Value> compile) {}

    private static final Map<String, Definition> ALL = new HashMap<>();

    static {
        define(
                "isnull",
                2,
                2,
                a -> firstKnown(
                        a, a.get(0).untyped() ? a.get(1).type() : a.get(0).type()));
        define("coalesce", 2, 254, a -> firstKnown(a, Value.commonType(a)));
        define("nullif", 2, 2, a -> {
            Test equal = Conditions.Operands.of(a.get(0), a.get(1), false).test(order -> order == 0);
            return new Value(
                    a.get(0).type(),
                    frame -> equal.holds(frame) ? null : a.get(0).get(frame));
        });
        define("datalength", 1, 1, a -> {
            SqlType type = a.get(0).type();
            return a.get(0).map(lengthType(type), value -> TypeFacts.dataLength(type, value));
        });
        define(
                "sql_variant_property",
                2,
                2,
                a -> Value.strict(
                        Types.VARIANT,
                        List.of(a.get(0).cast(Types.VARIANT), a.get(1).cast(Types.STRING)),
                        v -> property((TypedValue) v[0], (String) v[1])));
        define("newid", 0, 0, a -> new Value(Types.GUID, frame -> UUID.randomUUID()));
        define(
                "rand",
                0,
                0,
                a -> new Value(Types.FLOAT, frame -> ThreadLocalRandom.current().nextDouble()));
        define("-", 1, 1, a -> numeric(a.get(0), BigDecimal::negate));
        define("abs", 1, 1, a -> numeric(a.get(0), BigDecimal::abs));
        define("floor", 1, 1, a -> whole(a.get(0), RoundingMode.FLOOR));
        define("ceiling", 1, 1, a -> whole(a.get(0), RoundingMode.CEILING));
        define(
                "round",
                2,
                2,
                a -> Value.strict(
                        a.get(0).type(),
                        List.of(a.get(0), a.get(1).cast(Types.SMALLINT)),
                        v -> Numbers.fit(
                                Numbers.exact((Number) v[0]).setScale(((Long) v[1]).intValue(), RoundingMode.HALF_UP),
                                a.get(0).type())));
        TextFunctions.defineAll();
        DateFunctions.defineAll();
    }

    private Functions() {}

    static void define(String name, int least, int most, Function<List<Value>, Value> compile) {
        ALL.put(name, new Definition(least, most, compile));
    }

    static Optional<Value> call(String name, List<Value> arguments) {
        return Optional.ofNullable(ALL.get(name)).map(function -> {
            if (arguments.size() < function.least || arguments.size() > function.most) {
                throw new SqlError(174, 15, "The " + name + " function requires " + function.least + " argument(s).");
            }
            return function.compile.apply(arguments);
        });
    }

    static SqlType lengthType(SqlType of) {
        return of.length() == SqlType.MAX ? Types.BIGINT : Types.INT;
    }

    private static Value firstKnown(List<Value> written, SqlType type) {
        List<Value> values = written.stream().map(value -> value.cast(type)).toList();
        return new Value(type, frame -> {
            Object found = null;
            for (int i = 0; found == null && i < values.size(); i++) {
                found = values.get(i).get(frame);
            }
            return found;
        });
    }

    private static Value numeric(Value written, UnaryOperator<BigDecimal> operation) {
        SqlType own = written.type();
        SqlType type = !Types.number(own) ? Types.FLOAT : own.equals(Types.TINYINT) ? Types.SMALLINT : own;
        return written.cast(type).map(type, value -> Numbers.fit(operation.apply(Numbers.exact((Number) value)), type));
    }

    private static Value whole(Value written, RoundingMode mode) {
        Value rounded = numeric(written, value -> value.setScale(0, mode));
        SqlType type = rounded.type();
        return rounded.cast(Types.numeric(type.kind(), type.precision(), 0));
    }

    private static @Nullable Object property(TypedValue variant, String name) {
        SqlType type = variant.type();
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "basetype" -> new TypedValue(Types.SYSNAME, Types.name(type.kind()));
            case "precision" -> Casts.normalize(new TypedValue(Types.INT, TypeFacts.precision(type)));
            case "scale" -> Casts.normalize(new TypedValue(Types.INT, TypeFacts.scale(type)));
            case "maxlength" -> Casts.normalize(new TypedValue(Types.INT, TypeFacts.maxLength(type)));
            case "collation" ->
                Types.text(type)
                        ? new TypedValue(Types.SYSNAME, type.collation() == null ? Collation.DEFAULT : type.collation())
                        : null;
            default -> null;
        };
    }
}
