package dev.tailrace.client;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * Some tables, and the view of them that a subscriber wants. The service applies the view. Begin with {@link #of}; each
 * other method returns a changed copy. Names match in any case, with or without brackets.
 */
public record TableSelection(
        String table,
        List<Operation> operations,
        List<String> columns,
        List<String> whenChanged,
        boolean onlyChangedColumns,
        boolean omitBefore,
        String predicate) {
    public TableSelection {
        requireNonNull(table, "table");
        requireNonNull(predicate, "predicate");
        operations = List.copyOf(operations);
        columns = List.copyOf(columns);
        whenChanged = List.copyOf(whenChanged);
    }

    /** Selects everything of a table ({@code Boat}, {@code dbo.Boat}) or a pattern ({@code sales.*}, {@code *}). */
    public static TableSelection of(String table) {
        return new TableSelection(table, List.of(), List.of(), List.of(), false, false, "");
    }

    /** Only these of insert, update and delete. */
    public TableSelection withOperations(Operation... only) {
        return new TableSelection(
                table, List.of(only), columns, whenChanged, onlyChangedColumns, omitBefore, predicate);
    }

    /** Only these columns. An update that changes none of them is left out. */
    public TableSelection withColumns(String... only) {
        return new TableSelection(
                table, operations, List.of(only), whenChanged, onlyChangedColumns, omitBefore, predicate);
    }

    /** Only the updates that change one of these columns. Inserts and deletes pass. */
    public TableSelection withWhenChanged(String... watched) {
        return new TableSelection(
                table, operations, columns, List.of(watched), onlyChangedColumns, omitBefore, predicate);
    }

    /** In updates, every column but the changed ones and the key is omitted. */
    public TableSelection withOnlyChangedColumns() {
        return new TableSelection(table, operations, columns, whenChanged, true, omitBefore, predicate);
    }

    /** The before image of an update is omitted, and that of a delete is cut down to the key. */
    public TableSelection withoutBefore() {
        return new TableSelection(table, operations, columns, whenChanged, onlyChangedColumns, true, predicate);
    }

    /** Only the rows for which a CEL expression holds. A row that moves in is an insert; one that moves out, a delete. */
    public TableSelection where(String expression) {
        return new TableSelection(table, operations, columns, whenChanged, onlyChangedColumns, omitBefore, expression);
    }
}
