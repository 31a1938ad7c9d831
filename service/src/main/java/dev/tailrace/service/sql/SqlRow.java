package dev.tailrace.service.sql;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of a result. Values are {@code Boolean}, {@code Number}, {@code String}, {@code byte[]}, {@code UUID} or of
 * {@code java.time}. The typed getters are for columns that cannot be NULL.
 */
public final class SqlRow {
    private final @Nullable Object[] values;

    public SqlRow(@Nullable Object[] values) {
        this.values = values;
    }

    public @Nullable Object get(int column) {
        return values[column];
    }

    public <T> T get(int column, Class<T> type) {
        return type.cast(requireNonNull(values[column]));
    }

    public <T> Optional<T> optional(int column, Class<T> type) {
        return Optional.ofNullable(type.cast(values[column]));
    }

    public int integer(int column) {
        return get(column, Number.class).intValue();
    }

    public long number(int column) {
        return get(column, Number.class).longValue();
    }

    public String text(int column) {
        return get(column, String.class);
    }

    public byte[] bytes(int column) {
        return get(column, byte[].class);
    }

    /** Whether a bit or a number is 1. NULL is not. */
    public boolean flag(int column) {
        Object value = values[column];
        return value instanceof Number number ? number.intValue() == 1 : Objects.equals(value, true);
    }

    /** The values from a column on, for comparison. */
    public List<@Nullable Object> from(int column) {
        return Arrays.asList(values).subList(column, values.length);
    }
}
