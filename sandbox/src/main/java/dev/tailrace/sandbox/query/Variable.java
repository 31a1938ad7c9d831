package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A variable of a batch. A table variable has columns and rows in place of a value. */
public final class Variable {
    public final SqlType type;
    public final List<Column> columns;
    public final List<Object[]> rows = new ArrayList<>();
    public @Nullable Object value;

    public Variable(SqlType type, List<Column> columns) {
        this.type = type;
        this.columns = columns;
    }
}
