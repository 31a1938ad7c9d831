package dev.tailrace.client.internal.decode;

import dev.tailrace.client.TableSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A schema, with what is worked out once for all its rows. */
final class Shape {
    private final TableSchema schema;
    private final Map<String, Integer> indexes = new ConcurrentHashMap<>();
    private final Map<Class<?>, RecordBinder> binders = new ConcurrentHashMap<>();

    Shape(TableSchema schema) {
        this.schema = schema;
    }

    TableSchema schema() {
        return schema;
    }

    int indexOf(String column) {
        Integer known = indexes.get(column);
        return known != null ? known : indexes.computeIfAbsent(column, schema::indexOf);
    }

    RecordBinder binder(Class<? extends Record> type) {
        RecordBinder known = binders.get(type);
        return known != null ? known : binders.computeIfAbsent(type, unused -> new RecordBinder(schema, type));
    }
}
