package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.tsql.Expression.Condition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query, as written. */
public sealed interface Query {
    /** A missing WHERE or HAVING is a conjunction of nothing. */
    record Select(
            boolean distinct,
            List<Item> items,
            List<Join> from,
            Condition where,
            List<Expression> groups,
            Condition having,
            List<Order> order,
            @Nullable Expression offset,
            @Nullable Expression top)
            implements Query {}

    /** Queries joined by {@code union all}, {@code union}, {@code except} or {@code intersect}. */
    record Combination(String operator, List<Query> branches) implements Query {}

    record Values(List<List<Expression>> rows) implements Query {}

    record With(List<Derived> tables, Query body) implements Query {}

    /** An item that assigns a variable is the operation {@code =}. */
    record Item(Expression value, String alias) {}

    record Order(Expression value, boolean descending) {}

    /** One member of a FROM clause, and how it joins those before it. */
    record Join(Source source, boolean outer, boolean lateral, Condition on) {}

    sealed interface Source {
        String alias();
    }

    /** A table or view, or with arguments a table function. */
    record Named(Name name, List<Expression> arguments, String alias, Set<String> hints) implements Source {}

    record Derived(Query query, String alias, List<String> columns) implements Source {}
}
