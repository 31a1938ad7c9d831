package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Expression.Condition;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Ordering;
import dev.tailrace.sandbox.types.Types;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** Compiles conditions, in three-valued logic. */
record Conditions(Compiler compiler, Scope scope) {
    /** Two values made comparable. One that needs no conversion is left as it is. */
    record Operands(Value left, Value right, Comparator<Object> order) {
        static Operands of(Value left, Value right, boolean rightCollates) {
            SqlType type = Value.commonType(rightCollates ? List.of(right, left) : List.of(left, right));
            return new Operands(comparable(left, type), comparable(right, type), Ordering.of(type));
        }

        private static Value comparable(Value value, SqlType type) {
            boolean alike = Ordering.of(value.type()).equals(Ordering.of(type));
            return alike || (Types.text(type) && Types.text(value.type())) ? value : value.cast(type);
        }

        Test test(IntPredicate accepted) {
            return frame -> {
                Object a = left.get(frame);
                Object b = a == null ? null : right.get(frame);
                return (a == null || b == null) ? null : accepted.test(order.compare(a, b));
            };
        }
    }

    Test test(Condition condition) {
        return switch (condition) {
            case Expression.Comparison comparison ->
                operands(comparison)
                        .test(
                                switch (comparison.operator()) {
                                    case "=" -> order -> order == 0;
                                    case "<>" -> order -> order != 0;
                                    case "<" -> order -> order < 0;
                                    case "<=" -> order -> order <= 0;
                                    case ">" -> order -> order > 0;
                                    default -> order -> order >= 0;
                                });
            case Expression.And and -> junction(and.terms(), false);
            case Expression.Or or -> junction(or.terms(), true);
            case Expression.Not not -> {
                Test term = test(not.term());
                yield frame -> {
                    Boolean result = term.run(frame);
                    return result == null ? null : !result;
                };
            }
            case Expression.IsNull isNull -> {
                Value value = compiler.value(isNull.value(), scope);
                yield frame -> value.get(frame) == null;
            }
            case Expression.Exists exists -> {
                Relation relation = compiler.query(exists.query(), scope);
                yield frame -> !relation.rows().send(frame, _ -> false);
            }
            case Expression.In in -> in(in);
            case Expression.Like like -> like(like);
        };
    }

    Operands operands(Expression.Comparison comparison) {
        return Operands.of(
                compiler.value(comparison.left(), scope),
                compiler.value(comparison.right(), scope),
                collationRank(comparison.right()) > collationRank(comparison.left()));
    }

    private static int collationRank(Expression expression) {
        return expression instanceof Expression.Collate ? 2 : expression instanceof Expression.ColumnName ? 1 : 0;
    }

    private Test junction(List<Condition> conditions, boolean decisive) {
        Test[] terms = conditions.stream().map(this::test).toArray(Test[]::new);
        return frame -> {
            boolean unknown = false;
            for (Test term : terms) {
                Boolean result = term.run(frame);
                if (result != null && result == decisive) {
                    return decisive;
                }
                unknown |= result == null;
            }
            return unknown ? null : !decisive;
        };
    }

    private record Members(NavigableSet<Object> values) {}

    private Test in(Expression.In in) {
        var query = compiler.track(() -> compiler.query(in.query(), scope));
        int slot = compiler.slot();
        int memo = compiler.memo();
        Operands operands = Operands.of(
                compiler.value(in.value(), scope), Value.column(query.result().onlyType(), slot, 0), false);
        return frame -> {
            if (frame.memos[memo] == null || !query.slots().isEmpty()) {
                NavigableSet<Object> found = new TreeSet<>(Comparator.nullsFirst(operands.order()));
                query.result().rows().send(frame, row -> {
                    frame.rows[slot] = row;
                    found.add(operands.right().get(frame));
                    return true;
                });
                frame.memos[memo] = new Members(found);
            }
            NavigableSet<Object> members = ((Members) frame.memos[memo]).values();
            Object value = operands.left().get(frame);
            if (members.isEmpty() || (value != null && members.contains(value))) {
                return !members.isEmpty();
            }
            return (value == null || members.contains(null)) ? null : false;
        };
    }

    private Test like(Expression.Like like) {
        List<Value> parts =
                new Expressions(compiler, scope).values(List.of(like.value(), like.pattern(), like.escape()));
        boolean exact = Collation.of(parts.get(0).type()).caseSensitive();
        Value match = Value.strict(
                Types.BIT,
                parts.stream().map(part -> part.cast(Types.STRING)).toList(),
                texts -> Like.pattern((String) texts[1], (String) texts[2], exact)
                        .matcher((String) texts[0])
                        .matches());
        return frame -> (Boolean) match.get(frame);
    }
}
