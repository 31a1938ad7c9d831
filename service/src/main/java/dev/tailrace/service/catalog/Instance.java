package dev.tailrace.service.catalog;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_KEY_REQUIRED;
import static dev.tailrace.v1.ErrorReason.ERROR_REASON_TABLE_UNREADABLE;

import dev.tailrace.service.error.TailraceException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A capture instance, less its low-water mark. Immutable, and replaced whenever anything in it changes.
 *
 * @param schemaId tells this description from every other that the process has made for the source
 * @param id the change table's object id
 * @param problem why it cannot be read
 */
public record Instance(
        int schemaId, int id, String name, int tableId, TableName table, Shape shape, Optional<String> problem) {

    public List<Column> columns() {
        return shape.columns();
    }

    public Instance withSchemaId(int other) {
        return new Instance(other, id, name, tableId, table, shape, problem);
    }

    public void requireReadable() {
        if (problem.isPresent()) {
            throw TailraceException.ofTable(ERROR_REASON_TABLE_UNREADABLE, table, problem.get());
        }
    }

    /** Refuses a table whose rows cannot be told apart. The feature is named in the plural. */
    public void requireKey(String feature) {
        keyFault().ifPresent(why -> {
            throw keyRefusal(feature, why);
        });
    }

    /** Why the rows cannot be told apart. */
    public Optional<String> keyFault() {
        if (shape.key().isEmpty()) {
            return Optional.of("it has none");
        }
        return shape.key().stream()
                .map(columns()::get)
                .filter(column -> !column.isRead()
                        || column.dropped()
                        || column.type().isLarge()
                        || column.type().kind() == ColumnType.Kind.VARIANT)
                .findFirst()
                .map(column -> "its key column " + column.name() + " is "
                        + (column.computed() ? "computed" : "unreadable, large or a sql_variant"));
    }

    public TailraceException keyCollision(Object lsn) {
        return TailraceException.ofTable(
                ERROR_REASON_KEY_REQUIRED,
                table,
                "The transaction at %s updates the key that the settings give %s, and two rows may share a key partway through it, so a copy by that key would go wrong. Start again from snapshot, or remove the key setting to get the changes as recorded. A primary key and a new capture instance prevent this."
                        .formatted(lsn, table));
    }

    public TailraceException keyRefusal(String feature, String why) {
        return TailraceException.ofTable(
                ERROR_REASON_KEY_REQUIRED,
                table,
                "%s of %s need a key, and %s. Give the table a primary key and a new capture instance, or name unique columns in the source's setting tables.\"%s\".key."
                        .formatted(feature, table, why, table));
    }

    @Override
    public int hashCode() {
        return 31 * schemaId + id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Instance that
                        && schemaId == that.schemaId
                        && id == that.id
                        && name.equals(that.name)
                        && tableId == that.tableId
                        && table.equals(that.table)
                        && shape.equals(that.shape)
                        && problem.equals(that.problem));
    }
}
