package dev.tailrace.cli;

import dev.tailrace.client.Column;
import dev.tailrace.client.ColumnName;
import dev.tailrace.client.Field;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.ValueType;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Java source of the record for one table. */
final class RecordSource {
    static final String MARK = "// Written by tailrace codegen";

    /** CDC does not record their old values. */
    private static final Set<String> SOMETIMES_UNAVAILABLE = Set.of("text", "ntext", "image");

    private final Set<String> imports = new TreeSet<>();
    private final JavaNames names = JavaNames.forComponents();

    private RecordSource() {}

    /** Columns that never have values, or cannot be read, get no component. */
    static String of(String packageName, String name, TableSchema schema) {
        RecordSource source = new RecordSource();
        String components = schema.columns().stream()
                .filter(column -> !column.computed()
                        && !column.dropped()
                        && column.problem().isEmpty())
                .map(source::component)
                .collect(Collectors.joining(","));
        return """
                %s, which replaces this file when it runs again.
                package %s;

                %s
                public record %s(%s) {
                    public static final String TABLE = %s;
                }
                """.formatted(
                MARK, packageName, String.join("", source.imports), name, components, literal(schema.qualifiedName()));
    }

    /** The names that a record must not hide. */
    static Set<String> simpleNamesInUse() {
        return Stream.concat(
                        Stream.of(ValueType.values()).map(ValueType::javaClass),
                        Stream.of(Short.class, Integer.class, Field.class, ColumnName.class))
                .map(Class::getSimpleName)
                .collect(Collectors.toSet());
    }

    private String component(Column column) {
        String name = names.claim(column.name());
        Class<?> type = switch (column.type()) {
            case "tinyint", "smallint" -> Short.class;
            case "int" -> Integer.class;
            default -> column.valueType().javaClass();
        };
        String declared = SOMETIMES_UNAVAILABLE.contains(column.type())
                ? use(Field.class) + "<" + use(type) + ">"
                : use(
                        column.nullable()
                                ? type
                                : MethodType.methodType(type).unwrap().returnType());
        return "\n        @%s(%s) %s %s".formatted(use(ColumnName.class), literal(column.name()), declared, name);
    }

    private String use(Class<?> type) {
        if (!type.getPackageName().equals("java.lang")) {
            imports.add("import " + type.getName() + ";\n");
        }
        return type.getSimpleName();
    }

    private static String literal(String text) {
        return '"' + Printable.of(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
