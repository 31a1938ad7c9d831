package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.storage.Rows;
import dev.tailrace.sandbox.storage.Transaction;
import dev.tailrace.sandbox.storage.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A read of one index over the narrowest interval that the limits allow: equalities on its first columns, then bounds
 * on the next. The branches of an OR give the interval that spans them all. The conditions are still tested afterwards.
 */
final class Seek {
    private final Scope.Range range;
    private final Rows rows;
    private final int index;
    private final Tree tree;
    private final List<Limit> limits;
    private final boolean reverse;
    private final int merit;

    @SuppressWarnings("ArrayRecordComponent")
    private record Interval(Object[] low, Object[] high) {}

    Seek(Scope.Range range, Rows rows, int index, List<Limit> limits, List<SortKey> wanted) {
        this.range = range;
        this.rows = rows;
        this.index = index;
        this.tree = rows.trees().get(index);
        this.limits = limits;
        this.reverse = wanted.stream()
                .filter(key -> !fixed(key))
                .findFirst()
                .map(SortKey::descending)
                .orElse(false);
        this.merit = 2 * narrowing(limits, 0) + (!wanted.isEmpty() && delivers(wanted) ? 1 : 0);
    }

    /** Zero if this is no better than reading the table. */
    int merit() {
        return merit;
    }

    boolean delivers(List<SortKey> order) {
        int column = 0;
        for (SortKey key : order) {
            if (fixed(key)) {
                continue;
            }
            while (column < tree.size() && equality(limits, tree.position(column)) != null) {
                column++;
            }
            if (column == tree.size() && key.value().slot() == range.slot()) {
                continue;
            }
            boolean next = key.value().slot() == range.slot() && key.value().position() == tree.position(column++);
            if (!next || key.descending() != reverse) {
                return false;
            }
        }
        return true;
    }

    private boolean fixed(SortKey key) {
        return key.value().slot() == range.slot()
                && equality(limits, key.value().position()) != null;
    }

    boolean scan(Transaction transaction, Frame frame, Predicate<Object[]> receiver) {
        Interval interval = interval(limits, new Object[0], frame);
        return interval == null || transaction.scan(rows, index, interval.low, interval.high, reverse, receiver);
    }

    private static Limit.@Nullable Bound equality(List<Limit> limits, int position) {
        for (Limit limit : limits) {
            if (limit instanceof Limit.Bound bound && bound.position() == position && bound.equality()) {
                return bound;
            }
        }
        return null;
    }

    private int narrowing(List<Limit> within, int column) {
        if (column == tree.size()) {
            return 100;
        }
        int best = equality(within, tree.position(column)) == null ? 0 : 2 + narrowing(within, column + 1);
        for (Limit limit : within) {
            boolean bounds = limit instanceof Limit.Either either
                    ? either.branches().stream().allMatch(branch -> narrowing(branch, column) > 0)
                    : ((Limit.Bound) limit).position() == tree.position(column);
            best = Math.max(best, bounds ? 1 : 0);
        }
        return best;
    }

    /** Null if no row can match. */
    private @Nullable Interval interval(List<Limit> within, Object[] prefix, Frame frame) {
        Object[] low = extend(prefix, Tree.LOW);
        Object[] high = extend(prefix, Tree.HIGH);
        if (prefix.length == tree.size()) {
            return new Interval(low, high);
        }
        int position = tree.position(prefix.length);
        Limit.Bound equality = equality(within, position);
        if (equality != null) {
            Object value = equality.value().get(frame);
            return value == null && !equality.operator().equals("is")
                    ? null
                    : interval(within, extend(prefix, value), frame);
        }
        for (Limit limit : within) {
            if (limit instanceof Limit.Either either) {
                Interval span = span(either, prefix, frame);
                if (span == null) {
                    return null;
                }
                low = higher(low, span.low);
                high = lower(high, span.high);
            } else if (limit instanceof Limit.Bound bound && bound.position() == position) {
                Object value = bound.value().get(frame);
                if (value == null) {
                    return null;
                }
                boolean past = bound.operator().equals(">") || bound.operator().equals("<=");
                Object[] edge = extend(extend(prefix, value), past ? Tree.HIGH : Tree.LOW);
                low = bound.operator().startsWith(">") ? higher(low, edge) : low;
                high = bound.operator().startsWith("<") ? lower(high, edge) : high;
            }
        }
        return tree.compare(low, high) < 0 ? new Interval(low, high) : null;
    }

    private @Nullable Interval span(Limit.Either either, Object[] prefix, Frame frame) {
        Interval span = null;
        for (List<Limit> branch : either.branches()) {
            Interval next = interval(branch, prefix, frame);
            if (next != null) {
                span = span == null ? next : new Interval(lower(span.low, next.low), higher(span.high, next.high));
            }
        }
        return span;
    }

    private Object[] lower(Object[] a, Object[] b) {
        return tree.compare(a, b) <= 0 ? a : b;
    }

    private Object[] higher(Object[] a, Object[] b) {
        return tree.compare(a, b) >= 0 ? a : b;
    }

    private static Object[] extend(Object[] prefix, @Nullable Object value) {
        Object[] longer = Arrays.copyOf(prefix, prefix.length + 1);
        longer[prefix.length] = value;
        return longer;
    }
}
