package dev.tailrace.client.internal.decode;

import dev.tailrace.client.ColumnName;
import dev.tailrace.client.Field;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Optional;

/** What a component of a user's record says about its column. */
public final class Components {
    private Components() {}

    public static Optional<String> columnName(RecordComponent component) {
        return Optional.ofNullable(component.getAnnotation(ColumnName.class)).map(ColumnName::value);
    }

    /** Returns the component's class, or the class inside it if it is a {@link Field}. */
    public static Class<?> valueType(RecordComponent component) {
        if (component.getType() != Field.class) {
            return component.getType();
        }
        return component.getGenericType() instanceof ParameterizedType field
                        && field.getActualTypeArguments()[0] instanceof Class<?> argument
                ? argument
                : Object.class;
    }

    public static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }
}
