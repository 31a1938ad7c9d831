package dev.tailrace.client.internal.decode;

import dev.tailrace.client.Column;
import dev.tailrace.client.ValueType;
import dev.tailrace.client.Variant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which Java types hold which values without loss. */
final class Conversions {
    private static final Map<Class<?>, Function<BigDecimal, Object>> NUMBERS = Map.of(
            Byte.class, BigDecimal::byteValueExact,
            Short.class, BigDecimal::shortValueExact,
            Integer.class, BigDecimal::intValueExact,
            Long.class, BigDecimal::longValueExact,
            BigInteger.class, BigDecimal::toBigIntegerExact,
            BigDecimal.class, number -> number);

    private Conversions() {}

    /** Returns the value as the type, or null if that would lose something. */
    @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive.
    static <T> @Nullable T exact(Object value, Class<T> type) {
        return (T) convert(value, Components.boxed(type));
    }

    /** Whether the type holds every value that the column can have. A variant can only be judged value by value. */
    static boolean holdsAll(Column column, Class<?> type) {
        return extremes(column)
                .map(values -> values.stream().allMatch(value -> exact(value, type) != null))
                .orElseGet(() -> column.valueType() == ValueType.VARIANT
                        || Components.boxed(type)
                                .isAssignableFrom(column.valueType().javaClass()));
    }

    static String misfit(Column column, Class<?> type) {
        return "is " + column.declaredType() + ", and cannot be read as " + type.getSimpleName() + " without loss";
    }

    private static Optional<List<Object>> extremes(Column column) {
        return switch (column.valueType()) {
            case REAL -> Optional.of(List.of(Float.MAX_VALUE));
            case DECIMAL ->
                Optional.of(List.of(BigDecimal.TEN
                        .pow(column.precision())
                        .subtract(BigDecimal.ONE)
                        .movePointLeft(column.scale())));
            case INTEGER ->
                Optional.of(List.of(
                        switch (column.type()) {
                            case "tinyint" -> 255L;
                            case "smallint" -> (long) Short.MAX_VALUE;
                            case "int" -> (long) Integer.MAX_VALUE;
                            default -> Long.MAX_VALUE;
                        }));
            default -> Optional.empty();
        };
    }

    private static @Nullable Object convert(Object value, Class<?> type) {
        if (type.isInstance(value)) {
            return value;
        }
        if (value instanceof Variant variant) {
            return convert(variant.value(), type);
        }
        if (value instanceof Float real && type == Double.class) {
            return real.doubleValue();
        }
        Function<BigDecimal, Object> narrow = NUMBERS.get(type);
        try {
            if (narrow != null && value instanceof Long integer) {
                return narrow.apply(BigDecimal.valueOf(integer));
            }
            return narrow != null && value instanceof BigDecimal decimal ? narrow.apply(decimal) : null;
        } catch (ArithmeticException doesNotFit) {
            return null;
        }
    }
}
