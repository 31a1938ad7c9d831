package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Expression.Condition;
import dev.tailrace.sandbox.types.Ordering;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** What a condition says about one table's columns, in terms of values that are known before that table is read. */
sealed interface Limit {
    /** The column at a position compares so to a value. The operator {@code is} stands for IS NULL. */
    record Bound(int position, String operator, Value value, Comparator<Object> order) implements Limit {
        boolean equality() {
            return operator.equals("=") || operator.equals("is");
        }
    }

    /** All limits of at least one branch hold. */
    record Either(List<List<Limit>> branches) implements Limit {}

    static List<Condition> terms(Condition condition) {
        return condition instanceof Expression.And and
                ? and.terms().stream().flatMap(term -> terms(term).stream()).toList()
                : List.of(condition);
    }

    static List<Limit> find(Conditions conditions, Condition condition, Scope.Range range, BitSet unread) {
        List<Limit> limits = new ArrayList<>();
        Compiler compiler = conditions.compiler();
        for (Condition term : terms(condition)) {
            if (term instanceof Expression.Or or) {
                limits.add(new Either(or.terms().stream()
                        .map(branch -> find(conditions, branch, range, unread))
                        .toList()));
            } else if (term instanceof Expression.IsNull test && test.value() instanceof Expression.ColumnName) {
                Value column = compiler.value(test.value(), conditions.scope());
                if (column.slot() == range.slot() && !Types.opaque(column.type())) {
                    limits.add(new Bound(column.position(), "is", Value.NULL, Ordering.of(column.type())));
                }
            } else if (term instanceof Expression.Comparison test
                    && !test.operator().equals("<>")) {
                String mirrored = test.operator().startsWith("<")
                        ? test.operator().replace('<', '>')
                        : test.operator().replace('>', '<');
                for (boolean onLeft : List.of(true, false)) {
                    if (!((onLeft ? test.left() : test.right()) instanceof Expression.ColumnName)) {
                        continue;
                    }
                    Conditions.Operands both = conditions.operands(test);
                    Value column = onLeft ? both.left() : both.right();
                    var other = compiler.track(
                            () -> compiler.value(onLeft ? test.right() : test.left(), conditions.scope()));
                    if (column.slot() == range.slot()
                            && Ordering.of(column.type()).equals(both.order())
                            && !other.slots().intersects(unread)) {
                        Value value = onLeft ? both.right() : both.left();
                        limits.add(
                                new Bound(column.position(), onLeft ? test.operator() : mirrored, value, both.order()));
                    }
                }
            }
        }
        return limits;
    }
}
