package dev.tailrace.client.internal.fake;

import dev.tailrace.client.Operation;
import dev.tailrace.client.internal.decode.Components;
import dev.tailrace.client.internal.decode.Messages;
import dev.tailrace.client.internal.rpc.Requests;
import dev.tailrace.v1.Change;
import dev.tailrace.v1.Column;
import dev.tailrace.v1.TableSchema;
import dev.tailrace.v1.Value;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a table's schema from a record type, and its changes from instances. */
public final class RecordEncoder {
    private final List<RecordComponent> components;
    private final TableSchema schema;

    RecordEncoder(int id, String qualifiedName, Class<? extends Record> type, List<String> key) {
        components = List.of(type.getRecordComponents());
        int dot = qualifiedName.indexOf('.');
        TableSchema.Builder table = TableSchema.newBuilder()
                .setId(id)
                .setQualifiedName(qualifiedName)
                .setSchema(qualifiedName.substring(0, dot))
                .setName(qualifiedName.substring(dot + 1))
                .addAllColumns(components.stream().map(RecordEncoder::column).toList());
        schema = table.addAllKey(key.stream()
                        .map(Messages.schema(table.build())::indexOf)
                        .toList())
                .build();
    }

    TableSchema schema() {
        return schema;
    }

    Change change(Operation operation, @Nullable Record before, @Nullable Record after) {
        Change.Builder change = Change.newBuilder()
                .setSchemaId(schema.getId())
                .setOperation(Requests.operation(operation))
                .addAllBefore(image(before))
                .addAllAfter(image(after));
        if (operation == Operation.UPDATE) {
            IntStream.range(0, components.size())
                    .filter(i -> !change.getBefore(i).equals(change.getAfter(i)))
                    .forEach(change::addChanged);
        }
        return change.build();
    }

    private List<Value> image(@Nullable Record row) {
        return row == null
                ? List.of()
                : components.stream()
                        .map(component -> FakeValues.encode(read(component, row)))
                        .toList();
    }

    private static Column column(RecordComponent component) {
        return Column.newBuilder()
                .setName(Components.columnName(component).orElse(component.getName()))
                .setType(FakeValues.sqlType(Components.valueType(component)))
                .setNullable(!component.getType().isPrimitive())
                .build();
    }

    private static @Nullable Object read(RecordComponent component, Record row) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(row);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read " + component, e);
        }
    }
}
