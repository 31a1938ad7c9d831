package dev.tailrace.sandbox.tsql;

import dev.tailrace.sandbox.api.TypedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression or a condition, as written. Operators and the names of variables are in lower case. */
public sealed interface Expression {
    record Literal(TypedValue value) implements Expression {}

    /** The word NULL, which takes its type from its surroundings. */
    record Null() implements Expression {}

    /** The word DEFAULT among the values of an INSERT or UPDATE. */
    record Default() implements Expression {}

    record Variable(String name) implements Expression {}

    record ColumnName(Name name) implements Expression {}

    record Star(Name qualifier) implements Expression {}

    record Arithmetic(String operator, Expression left, Expression right) implements Expression {}

    record Cast(Expression value, TypeName type, int style, boolean lenient) implements Expression {}

    record Collate(Expression value, String collation) implements Expression {}

    record Case(List<Condition> conditions, List<Expression> results, Expression otherwise) implements Expression {}

    record Call(
            Name name,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Window over) implements Expression {}

    record Subquery(Query query) implements Expression {}

    /** What is true, false or unknown. T-SQL keeps these apart from values. */
    sealed interface Condition extends Expression {}

    record Comparison(String operator, Expression left, Expression right) implements Condition {}

    record And(List<Condition> terms) implements Condition {}

    record Or(List<Condition> terms) implements Condition {}

    record Not(Condition term) implements Condition {}

    record IsNull(Expression value) implements Condition {}

    record Like(Expression value, Expression pattern, Expression escape) implements Condition {}

    record In(Expression value, Query query) implements Condition {}

    record Exists(Query query) implements Condition {}

    record Window(List<Expression> partition, List<Query.Order> order) {}

    /** A type as written; {@code max} is the argument -1. */
    record TypeName(Name name, List<Integer> arguments) {}
}
