package dev.tailrace.client;

import java.util.List;

/**
 * A changed row. SQL Server records an update of a key, and some others, as a delete and an insert instead.
 *
 * @param before every column of it is omitted when the view has no before images
 * @param changed the names of the changed columns, in the schema's order
 */
public record Update(Row before, Row after, List<String> changed, Origin origin) implements Change {
    @Override
    public Operation operation() {
        return Operation.UPDATE;
    }

    @Override
    public Row row() {
        return after;
    }

    /** Whether the update changed a column, which may be named in any case. */
    public boolean hasChanged(String column) {
        return changed.contains(schema().columns().get(after.indexOf(column)).name());
    }
}
