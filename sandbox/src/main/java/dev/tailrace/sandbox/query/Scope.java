package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that one level of a query can use, and the aggregates and windows found at that level. */
public final class Scope {
    /**
     * A table in a FROM clause.
     *
     * @param masked whether the reader may not see the table's masked columns
     */
    public record Range(
            Name name,
            int slot,
            List<Column> columns,
            @Nullable Table table,
            boolean masked) {

        boolean answersTo(Name qualifier) {
            return qualifier.parts().isEmpty()
                    || (qualifier.last().equalsIgnoreCase(name.last())
                            && (qualifier.schema().isEmpty()
                                    || qualifier.schema().equalsIgnoreCase(name.schema())));
        }

        Value column(int position) {
            if (masked && table != null && table.columns().get(position).mask() != null) {
                throw Errors.unsupported("Reading a masked column without the UNMASK permission");
            }
            return Value.column(columns.get(position).type(), slot, position);
        }
    }

    final @Nullable Scope outer;
    final List<Range> ranges = new ArrayList<>();
    final List<Aggregate> aggregates = new ArrayList<>();
    final List<WindowFunction> windows = new ArrayList<>();

    /** The columns used outside aggregates, which must all be grouped if any is. */
    final Map<Value, Name> ungrouped = new LinkedHashMap<>();

    List<Expression> groups = List.of();
    Query.@Nullable Derived commonTable;

    /** True while compiling the clauses that come after grouping. */
    boolean summarizing;

    public Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    public Scope with(List<Query.Derived> commonTables) {
        Scope scope = this;
        for (Query.Derived table : commonTables) {
            scope = new Scope(scope);
            scope.commonTable = table;
        }
        return scope;
    }

    public List<Range> ranges() {
        return ranges;
    }

    public Scope add(Range range) {
        ranges.add(range);
        return this;
    }

    Value column(Name name) {
        Name qualifier = name.qualifier();
        Value found = null;
        boolean qualified = false;
        for (Range range : ranges) {
            if (!range.answersTo(qualifier)) {
                continue;
            }
            qualified = !qualifier.parts().isEmpty();
            for (int i = 0; i < range.columns().size(); i++) {
                if (range.columns().get(i).name().equalsIgnoreCase(name.last())) {
                    if (found != null) {
                        throw new SqlError(209, "Ambiguous column name '" + name + "'.");
                    }
                    found = range.column(i);
                }
            }
        }
        if (found != null) {
            if (summarizing) {
                ungrouped.put(found, name);
            }
            return found;
        }
        if (outer != null && !qualified) {
            return outer.column(name);
        }
        throw qualified || qualifier.parts().isEmpty() ? Errors.noColumn(name.last()) : unbound(name);
    }

    static SqlError unbound(Name name) {
        return new SqlError(4104, "The multi-part identifier \"" + name + "\" could not be bound.");
    }
}
