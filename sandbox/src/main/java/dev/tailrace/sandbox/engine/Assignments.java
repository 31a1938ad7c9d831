package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Columns and their new values. */
record Assignments(List<String> columns, List<Expression> values) {
    static final Assignments NONE = new Assignments(List.of(), List.of());

    static Assignments parse(Parser in) {
        in.expect("set");
        List<String> columns = new ArrayList<>();
        List<Expression> values = in.list(() -> {
            Name column = in.name();
            columns.add(column.last());
            String operator = in.expectAny("=", "+=", "-=", "*=", "/=");
            return operator.equals("=")
                    ? in.expressionOrDefault()
                    : new Expression.Arithmetic(
                            operator.substring(0, 1), new Expression.ColumnName(column), in.expression());
        });
        return new Assignments(columns, values);
    }

    Function<Frame, Object[]> updating(Writer writer, int slot, Scope scope) {
        writer.assigns(columns);
        return writer.maker.updating(slot, columns, writer.maker.compile(values, scope));
    }
}
