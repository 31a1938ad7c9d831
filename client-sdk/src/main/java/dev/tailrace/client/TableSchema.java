package dev.tailrace.client;

import java.util.List;

/**
 * The shape of a table's changes.
 *
 * @param qualifiedName such as {@code dbo.Boat}, with brackets only where a part needs them
 * @param key indexes into the columns, in key order; empty without a key, or when the view leaves part of it out
 * @param uncapturedColumns columns of the table that the capture instance does not capture
 * @param allowsPartitionSwitch rows that a partition switch moves produce no changes
 */
public record TableSchema(
        String schema,
        String name,
        String qualifiedName,
        String captureInstance,
        List<Column> columns,
        List<Integer> key,
        List<String> uncapturedColumns,
        boolean allowsPartitionSwitch) {
    public TableSchema {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        uncapturedColumns = List.copyOf(uncapturedColumns);
    }

    /**
     * Finds a column, with or without brackets. Case is ignored unless it alone tells two columns apart.
     *
     * @throws ColumnException if there is no such column, or two fit
     */
    public int indexOf(String column) {
        List<String> names = columns.stream().map(Column::name).toList();
        boolean bracketed = column.startsWith("[") && column.endsWith("]") && !names.contains(column);
        String plain = bracketed ? column.substring(1, column.length() - 1).replace("]]", "]") : column;
        List<String> fits = names.contains(plain)
                ? List.of(plain)
                : names.stream().filter(plain::equalsIgnoreCase).toList();
        if (fits.size() == 1) {
            return names.indexOf(fits.get(0));
        }
        throw new ColumnException(
                this,
                column,
                fits.isEmpty() ? "does not exist. The columns are " + names : "is ambiguous. Write one of " + fits);
    }
}
