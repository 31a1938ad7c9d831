package dev.tailrace.client.internal.decode;

import dev.tailrace.client.Column;
import dev.tailrace.client.ColumnException;
import dev.tailrace.client.Field;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Row;
import dev.tailrace.client.TableSchema;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one record type from the rows of one schema. Names and types are checked once, when it is built. */
final class RecordBinder {
    private final Constructor<?> constructor;
    private final Component[] components;

    private record Component(int column, Class<?> type, boolean isField) {
        @Nullable
        Object read(Row row) {
            if (!isField) {
                return row.get(column, type);
            }
            Presence presence = row.presence(column);
            return new Field<Object>(presence, presence.isKnown() ? row.get(column, type) : null);
        }
    }

    RecordBinder(TableSchema schema, Class<? extends Record> type) {
        RecordComponent[] declared = type.getRecordComponents();
        components =
                Stream.of(declared).map(component -> match(schema, component)).toArray(Component[]::new);
        try {
            constructor = type.getDeclaredConstructor(
                    Stream.of(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type.getName() + " has no canonical constructor.", e);
        }
    }

    Object bind(Row row) {
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = components[i].read(row);
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "%s refused a row of %s."
                            .formatted(constructor.getName(), row.schema().qualifiedName()),
                    e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    private static Component match(TableSchema schema, RecordComponent component) {
        int index = schema.indexOf(
                Components.columnName(component).orElseGet(() -> columnFor(schema, component.getName())));
        boolean isField = component.getType() == Field.class;
        Class<?> type = Components.valueType(component);
        Column column = schema.columns().get(index);
        if (!Conversions.holdsAll(column, type)) {
            throw new ColumnException(schema, column.name(), Conversions.misfit(column, type));
        }
        return new Component(index, type, isField);
    }

    private static String columnFor(TableSchema schema, String component) {
        List<String> fits = schema.columns().stream()
                .map(Column::name)
                .filter(name -> bare(name).equalsIgnoreCase(bare(component)))
                .toList();
        if (fits.size() > 1 && !fits.contains(component)) {
            throw new ColumnException(schema, component, "is ambiguous. Choose one of " + fits + " with @ColumnName");
        }
        return fits.size() == 1 ? fits.get(0) : component;
    }

    private static String bare(String name) {
        return name.replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
