package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.tsql.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param id its {@code column_id}, which is never reused
 * @param type the base type; a text type always names its collation
 * @param alias the name of the alias type it was declared with
 * @param mask its masking function, such as {@code default()}
 */
public record TableColumn(
        int id,
        String name,
        SqlType type,
        @Nullable String alias,
        boolean nullable,
        boolean sparse,
        @Nullable String mask,
        @Nullable Identity identity,
        @Nullable Formula formula,
        @Nullable Formula fallback) {

    public record Identity(long seed, long step) {}

    /** The expression of a computed column, a default or a check, with the name of its constraint. */
    public record Formula(String name, Expression expression, String text) {}

    public boolean computed() {
        return formula != null;
    }

    public TableColumn named(String newName) {
        return new TableColumn(id, newName, type, alias, nullable, sparse, mask, identity, formula, fallback);
    }

    public TableColumn typed(SqlType newType, @Nullable String newAlias, boolean allowsNull) {
        return new TableColumn(id, name, newType, newAlias, allowsNull, sparse, mask, identity, formula, fallback);
    }

    public TableColumn masked(@Nullable String function) {
        return new TableColumn(id, name, type, alias, nullable, sparse, function, identity, formula, fallback);
    }

    public TableColumn defaulting(@Nullable Formula value) {
        return new TableColumn(id, name, type, alias, nullable, sparse, mask, identity, formula, value);
    }
}
