package dev.tailrace.client;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code sql_variant}.
 *
 * @param type its base type, as in {@link Column#type}
 * @param value of the class that {@link ValueType} gives for that type
 */
public record Variant(String type, int precision, int scale, Object value) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Variant that
                && type.equals(that.type)
                && precision == that.precision
                && scale == that.scale
                && Objects.deepEquals(value, that.value);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new Object[] {type, precision, scale, value});
    }
}
