package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.tsql.Expression.Condition;
import dev.tailrace.sandbox.tsql.Query;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles a FROM and its WHERE into nested loops, in the order written. */
public final class From {
    private final Compiler compiler;
    private final List<Query.Join> joins;
    private final Scope scope;
    private final List<Compiler.Tracked<Sources.Source>> sources = new ArrayList<>();
    private @Nullable Seek leading;

    public From(Compiler compiler, List<Query.Join> joins, Scope outer) {
        this.compiler = compiler;
        this.joins = joins;
        this.scope = new Scope(outer);
        for (Query.Join join : joins) {
            var source =
                    compiler.track(() -> new Sources(compiler, join.lateral() ? scope : outer).resolve(join.source()));
            sources.add(source);
            scope.add(source.result().range());
        }
    }

    public Scope scope() {
        return scope;
    }

    public Stage stage(Condition where) {
        return stage(where, List.of());
    }

    /** Tries for the wanted order; {@link #delivers} tells whether it was had. */
    Stage stage(Condition where, List<SortKey> wanted) {
        List<Condition> terms = Limit.terms(where);
        List<Compiler.Tracked<Test>> filters = new ArrayList<>();
        terms.forEach(term -> filters.add(compiler.track(() -> compiler.test(term, scope))));
        Stage stage = (frame, next) -> next.getAsBoolean();
        for (int level = 0; ; level++) {
            BitSet unread = new BitSet();
            scope.ranges.stream().skip(level).forEach(range -> unread.set(range.slot()));
            for (var filter : List.copyOf(filters)) {
                if (!filter.slots().intersects(unread)) {
                    stage = stage.where(filter.result());
                    filters.remove(filter);
                }
            }
            if (level == joins.size()) {
                return stage;
            }
            Query.Join join = joins.get(level);
            Scope.Range range = scope.ranges.get(level);
            Scope visible = new Scope(scope.outer);
            visible.ranges.addAll(scope.ranges.subList(0, level + 1));
            List<Limit> limits =
                    new ArrayList<>(Limit.find(new Conditions(compiler, visible), join.on(), range, unread));
            if (!join.outer()) {
                limits.addAll(Limit.find(new Conditions(compiler, scope), where, range, unread));
            }
            stage = loop(stage, range, access(level, limits, wanted), compiler.test(join.on(), visible), join.outer());
        }
    }

    boolean delivers(List<SortKey> order) {
        return leading != null && leading.delivers(order);
    }

    private Relation.Sender access(int level, List<Limit> limits, List<SortKey> wanted) {
        Sources.Source source = sources.get(level).result();
        Table table = source.range().table();
        if (table != null) {
            Seek seek = IntStream.range(0, table.rows().trees().size())
                    .mapToObj(tree ->
                            new Seek(source.range(), table.rows(), tree, limits, level == 0 ? wanted : List.of()))
                    .reduce((best, other) -> other.merit() > best.merit() ? other : best)
                    .orElseThrow();
            if (seek.merit() > 0) {
                leading = level == 0 ? seek : leading;
                return (frame, receiver) -> seek.scan(compiler.environment.transaction(), frame, receiver);
            }
        }
        for (Limit limit : limits) {
            if (limit instanceof Limit.Bound bound
                    && bound.equality()
                    && sources.get(level).slots().isEmpty()) {
                return lookup(source.rows(), bound);
            }
        }
        return source.rows();
    }

    private record Lookup(Map<Object, List<Object[]>> rows) {}

    /** Indexes rows that have no index, once they are searched for the second time. */
    private Relation.Sender lookup(Relation.Sender rows, Limit.Bound bound) {
        int memo = compiler.memo();
        return (frame, receiver) -> {
            if (frame.memos[memo] == null) {
                frame.memos[memo] = rows;
                return rows.send(frame, receiver);
            }
            if (!(frame.memos[memo] instanceof Lookup)) {
                Map<Object, List<Object[]>> index = new TreeMap<>(Comparator.nullsFirst(bound.order()));
                rows.send(
                        frame,
                        row -> index.computeIfAbsent(row[bound.position()], key -> new ArrayList<>())
                                .add(row));
                frame.memos[memo] = new Lookup(index);
            }
            return ((Lookup) frame.memos[memo])
                    .rows().getOrDefault(bound.value().get(frame), List.of()).stream()
                            .allMatch(receiver);
        };
    }

    private static Stage loop(Stage left, Scope.Range range, Relation.Sender right, Test on, boolean outer) {
        int slot = range.slot();
        Object[] nulls = new Object[range.columns().size()];
        return (frame, next) -> left.run(frame, () -> {
            boolean[] matched = {!outer};
            boolean more = right.send(frame, row -> {
                frame.rows[slot] = row;
                if (!on.holds(frame)) {
                    return true;
                }
                matched[0] = true;
                return next.getAsBoolean();
            });
            if (matched[0]) {
                return more;
            }
            frame.rows[slot] = nulls;
            return next.getAsBoolean();
        });
    }
}
