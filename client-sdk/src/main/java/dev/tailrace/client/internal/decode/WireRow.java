package dev.tailrace.client.internal.decode;

import dev.tailrace.client.ColumnException;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.TableSchema;
import dev.tailrace.v1.Value;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row over the bytes of its own change, so keeping it does not keep its batch. */
final class WireRow implements Row {
    private final Shape shape;
    private final Cells cells;

    WireRow(Shape shape, Cells cells) {
        if (!cells.isFull()) {
            throw new IllegalArgumentException("an image of " + shape.schema().qualifiedName() + " has too few values");
        }
        this.shape = shape;
        this.cells = cells;
    }

    @Override
    public TableSchema schema() {
        return shape.schema();
    }

    @Override
    public int indexOf(String column) {
        return shape.indexOf(column);
    }

    @Override
    public Presence presence(int column) {
        return cells.presence(column);
    }

    @Override
    public @Nullable Object get(int column) {
        return switch (presence(column)) {
            case NULL -> null;
            case UNAVAILABLE -> throw refuse(column, "is unavailable: CDC did not record it. Ask presence() first");
            case OMITTED -> throw refuse(column, "is omitted by the subscription's view. Ask presence() first");
            case VALUE -> {
                Object value = cells.value(column);
                if (value == null) {
                    throw refuse(column, "has a kind of value that this version of the SDK does not know");
                }
                yield value;
            }
        };
    }

    @Override
    public <T> @Nullable T get(int column, Class<T> type) {
        Object value = get(column);
        if (value == null && !type.isPrimitive()) {
            return null;
        }
        return convert(column, value, type);
    }

    @Override
    public boolean getBoolean(int column) {
        return convert(column, get(column), Boolean.class);
    }

    @Override
    public int getInt(int column) {
        long value = getLong(column);
        return value == (int) value ? (int) value : convert(column, value, Integer.class);
    }

    @Override
    public long getLong(int column) {
        return cells.kind(column) == Value.INTEGER_FIELD_NUMBER
                ? cells.at(column).signed()
                : convert(column, get(column), Long.class);
    }

    @Override
    public double getDouble(int column) {
        return cells.kind(column) == Value.DOUBLE_FIELD_NUMBER
                ? Double.longBitsToDouble(cells.at(column).fixed(Double.BYTES))
                : convert(column, get(column), Double.class);
    }

    @Override
    public @Nullable String format(int column) {
        if (cells.kind(column) == Value.DECIMAL_FIELD_NUMBER) {
            return cells.at(column).string();
        }
        Object value = get(column);
        return value == null
                ? null
                : ValueText.format(value, schema().columns().get(column).scale());
    }

    @Override
    public String key() {
        if (schema().key().isEmpty()) {
            throw new IllegalStateException(
                    schema().qualifiedName() + " has no key, or the subscription's columns leave part of it out.");
        }
        StringJoiner key = new StringJoiner("|");
        for (int column : schema().key()) {
            key.add(ValueText.keyPart(get(column)));
        }
        return key.toString();
    }

    @Override
    public <R extends Record> R as(Class<R> type) {
        return type.cast(shape.binder(type).bind(this));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WireRow that
                && schema().equals(that.schema())
                && Arrays.deepEquals(contents(), that.contents());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(contents());
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", schema().qualifiedName() + "{", "}");
        for (int i = 0; i < schema().columns().size(); i++) {
            text.add(
                    schema().columns().get(i).name() + "=" + (presence(i) == Presence.VALUE ? format(i) : presence(i)));
        }
        return text.toString();
    }

    private Object[] contents() {
        return IntStream.range(0, schema().columns().size())
                .mapToObj(i -> presence(i) == Presence.VALUE ? cells.value(i) : presence(i))
                .toArray();
    }

    private <T> T convert(int column, @Nullable Object value, Class<T> type) {
        if (value == null) {
            throw refuse(column, "is NULL, which a primitive cannot hold");
        }
        T converted = Conversions.exact(value, type);
        if (converted == null) {
            throw refuse(column, Conversions.misfit(schema().columns().get(column), type));
        }
        return converted;
    }

    private ColumnException refuse(int column, String problem) {
        return new ColumnException(schema(), schema().columns().get(column).name(), problem);
    }
}
