package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Types;
import java.util.List;

/** Spells the columns of a system view or a procedure's result. */
public final class Columns {
    private Columns() {}

    /** Reads declarations such as {@code name sysname, rows bigint}. */
    public static List<Column> of(String declarations) {
        Parser in = new Parser(declarations);
        return in.list(() -> {
            String name = in.next().text();
            Expression.TypeName type = in.typeName();
            return new Column(
                    name, Types.declare(type.name().last(), type.arguments(), 1).orElseThrow());
        });
    }
}
