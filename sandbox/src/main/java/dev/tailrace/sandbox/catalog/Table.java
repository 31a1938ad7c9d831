package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.storage.Rows;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A table as it is defined at one moment. A row holds its values in the order of {@code columns}. */
public record Table(
        int databaseId,
        int id,
        String schema,
        String name,
        List<TableColumn> columns,
        List<Index> indexes,
        List<TableColumn.Formula> checks,
        int lastColumnId,
        LocalDateTime created,
        LocalDateTime modified,
        Rows rows)
        implements SchemaObject {

    public Optional<TableColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(columnName))
                .findFirst();
    }

    /** Where a row holds the column with this id, or -1 if it was dropped. */
    public int position(int columnId) {
        for (int i = Math.min(columnId, columns.size()) - 1; i >= 0; i--) {
            if (columns.get(i).id() == columnId) {
                return i;
            }
        }
        return -1;
    }

    public Optional<Index> primaryKey() {
        return indexes.stream().filter(Index::primary).findFirst();
    }

    /** Stands for the table, in all its versions, in the server's locks. */
    public long lockKey() {
        return (long) databaseId << 32 | id;
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
