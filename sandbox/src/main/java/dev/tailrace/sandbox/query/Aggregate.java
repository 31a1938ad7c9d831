package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.types.Numbers;
import dev.tailrace.sandbox.types.Ordering;
import dev.tailrace.sandbox.types.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A call of an aggregate function, whose result goes in a slot of its own. */
record Aggregate(String name, List<Value> arguments, boolean distinct, int slot) {
    static final Set<String> NAMES = Set.of("count", "count_big", "sum", "avg", "min", "max");

    SqlType type() {
        if (name.startsWith("count")) {
            return name.equals("count") ? Types.INT : Types.BIGINT;
        }
        if (arguments.size() != 1) {
            throw new SqlError(174, 15, "The " + name + " function requires 1 argument(s).");
        }
        SqlType type = arguments.get(0).type();
        if (type.kind() == Kind.BIT || (!extreme() && !Types.number(type))) {
            throw new SqlError(
                    8117, "Operand data type " + Types.spell(type) + " is invalid for " + name + " operator.");
        }
        return extreme()
                ? type
                : switch (type.kind()) {
                    case TINYINT, SMALLINT -> Types.INT;
                    case SMALLMONEY -> SqlType.of(Kind.MONEY);
                    case REAL -> Types.FLOAT;
                    case DECIMAL, NUMERIC ->
                        Types.numeric(type.kind(), 38, Math.max(type.scale(), name.equals("avg") ? 6 : 0));
                    default -> type;
                };
    }

    boolean extreme() {
        return name.equals("min") || name.equals("max");
    }

    /** Gives one row for each group: its first, with the aggregates' results. */
    static Stage group(Stage input, List<Value> keys, List<Aggregate> aggregates) {
        var order = Ordering.ofRows(keys.stream().map(Value::type).toList());
        return (frame, next) -> {
            Map<Object[], Group> groups = new TreeMap<>(order);
            if (keys.isEmpty()) {
                groups.put(new Object[0], new Group(frame, aggregates));
            }
            input.forEach(
                    frame,
                    () -> groups.computeIfAbsent(Value.row(keys, frame), key -> new Group(frame, aggregates))
                            .totals
                            .forEach(total -> total.add(frame)));
            for (Group group : groups.values()) {
                System.arraycopy(group.first, 0, frame.rows, 0, frame.rows.length);
                group.totals.forEach(total -> frame.rows[total.of.slot] = new Object[] {total.result()});
                if (!next.getAsBoolean()) {
                    return false;
                }
            }
            return true;
        };
    }

    private static final class Group {
        final Object[][] first;
        final List<Total> totals;

        Group(Frame frame, List<Aggregate> aggregates) {
            first = frame.rows.clone();
            totals = aggregates.stream().map(Total::new).toList();
        }
    }

    private static final class Total {
        final Aggregate of;
        final Set<Object> seen;
        long count;
        BigDecimal sum = BigDecimal.ZERO;

        @Nullable
        Object best;

        Total(Aggregate of) {
            this.of = of;
            seen = of.distinct ? new TreeSet<>(Ordering.of(of.arguments.get(0).type())) : Set.of();
        }

        void add(Frame frame) {
            Object value = of.arguments.isEmpty() ? this : of.arguments.get(0).get(frame);
            if (value == null || (of.distinct && !seen.add(value))) {
                return;
            }
            count++;
            if (of.extreme()) {
                int sign = of.name.equals("max") ? 1 : -1;
                if (best == null
                        || Integer.signum(
                                        Ordering.of(of.arguments.get(0).type()).compare(value, best))
                                == sign) {
                    best = value;
                }
            } else if (!of.name.startsWith("count")) {
                sum = sum.add(Numbers.exact((Number) value));
            }
        }

        @Nullable
        Object result() {
            if (of.name.startsWith("count")) {
                return count;
            }
            if (count == 0 || of.extreme()) {
                return best;
            }
            BigDecimal divisor = BigDecimal.valueOf(of.name.equals("avg") ? count : 1);
            return Numbers.fit(sum.divide(divisor, new MathContext(60)), of.type());
        }
    }
}
