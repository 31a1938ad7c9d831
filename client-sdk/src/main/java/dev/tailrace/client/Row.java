package dev.tailrace.client;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An immutable image of one row. Columns are counted from 0, or named as {@link TableSchema#indexOf} reads names.
 *
 * <p>A getter returns null for SQL NULL and for nothing else. It throws {@link ColumnException} if the value is
 * unavailable or omitted (ask {@link #presence(int)} first), if it does not fit the getter's type exactly, or if it is
 * NULL and the type is primitive.
 */
public interface Row {
    TableSchema schema();

    /** As {@link TableSchema#indexOf}, but remembered. */
    int indexOf(String column);

    Presence presence(int column);

    /** Returns the value, as the class that {@link ValueType} gives for its type. */
    @Nullable
    Object get(int column);

    /** Returns the value as a class that holds it without loss. A variant gives its inner value to any class but its own. */
    <T> @Nullable T get(int column, Class<T> type);

    boolean getBoolean(int column);

    int getInt(int column);

    long getLong(int column);

    double getDouble(int column);

    /**
     * Returns a value of any type as exact text: decimals at the column's scale, binary as {@code 0x} and upper-case hex,
     * and temporal values in ISO 8601 with the column's fractional digits.
     */
    @Nullable
    String format(int column);

    /**
     * Returns the key as text that is the same for the same values in every image and process. Its parts are joined by
     * {@code |}. Text is kept as it is, whatever its collation takes as equal.
     *
     * @throws IllegalStateException if the schema has no key
     */
    String key();

    /**
     * Binds the row to a record, whose components match columns by name, whatever their case and punctuation. Other
     * columns are ignored.
     *
     * @throws ColumnException if a component has no column, or cannot hold its value without loss
     */
    <R extends Record> R as(Class<R> type);

    default Presence presence(String column) {
        return presence(indexOf(column));
    }

    default @Nullable Object get(String column) {
        return get(indexOf(column));
    }

    default <T> @Nullable T get(String column, Class<T> type) {
        return get(indexOf(column), type);
    }

    default @Nullable String format(String column) {
        return format(indexOf(column));
    }

    default boolean getBoolean(String column) {
        return getBoolean(indexOf(column));
    }

    default int getInt(String column) {
        return getInt(indexOf(column));
    }

    default long getLong(String column) {
        return getLong(indexOf(column));
    }

    default double getDouble(String column) {
        return getDouble(indexOf(column));
    }

    default @Nullable String getString(String column) {
        return get(column, String.class);
    }

    default @Nullable BigDecimal getDecimal(String column) {
        return get(column, BigDecimal.class);
    }

    default byte @Nullable [] getBytes(String column) {
        return get(column, byte[].class);
    }

    default @Nullable LocalDate getDate(String column) {
        return get(column, LocalDate.class);
    }

    default @Nullable LocalTime getTime(String column) {
        return get(column, LocalTime.class);
    }

    default @Nullable LocalDateTime getDateTime(String column) {
        return get(column, LocalDateTime.class);
    }

    default @Nullable OffsetDateTime getOffsetDateTime(String column) {
        return get(column, OffsetDateTime.class);
    }

    default @Nullable UUID getUuid(String column) {
        return get(column, UUID.class);
    }

    default @Nullable Variant getVariant(String column) {
        return get(column, Variant.class);
    }
}
