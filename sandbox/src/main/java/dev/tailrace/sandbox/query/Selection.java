package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Query;
import java.util.ArrayList;
import java.util.List;

/** Compiles one SELECT. Rows stream through unless it must group or sort, and an index can spare the sort. */
final class Selection {
    private final Compiler compiler;
    private final Query.Select select;
    private final Scope outer;
    private final From from;
    private final Scope scope;
    private final List<Column> columns = new ArrayList<>();
    private final List<Value> outputs = new ArrayList<>();

    Selection(Compiler compiler, Query.Select select, Scope outer) {
        this.compiler = compiler;
        this.select = select;
        this.outer = outer;
        this.from = new From(compiler, select.from(), outer);
        this.scope = from.scope();
    }

    Relation compile() {
        List<Value> groups = new Expressions(compiler, scope).values(select.groups());
        scope.groups = select.groups();
        scope.summarizing = true;
        select.items().forEach(this::output);
        Test having = compiler.test(select.having(), scope);
        List<SortKey> order = select.order().stream()
                .map(key -> new SortKey(sortValue(key.value()), key.descending()))
                .toList();
        scope.summarizing = false;

        List<SortKey> wanted =
                scope.windows.isEmpty() ? order : scope.windows.get(0).keys();
        boolean grouped = !groups.isEmpty() || !scope.aggregates.isEmpty();
        Stage stage = (grouped ? group(groups) : from.stage(select.where(), wanted)).where(having);
        boolean asScanned = !grouped;
        for (WindowFunction window : scope.windows) {
            asScanned &= from.delivers(window.keys());
            stage = window.over(asScanned ? stage : SortKey.sort(stage, window.keys()));
        }
        Stage sorted = order.isEmpty() || (asScanned && from.delivers(order)) ? stage : SortKey.sort(stage, order);
        Relation relation = new Relation(
                columns,
                outputs,
                (frame, receiver) -> sorted.run(frame, () -> receiver.test(Value.row(outputs, frame))));
        return limit(select.distinct() ? relation.distinct() : relation);
    }

    private void output(Query.Item item) {
        if (item.value() instanceof Expression.Star star) {
            List<Scope.Range> ranges = scope.ranges.stream()
                    .filter(range -> range.answersTo(star.qualifier()))
                    .toList();
            if (ranges.isEmpty()) {
                throw new SqlError(263, "Must specify table to select from.");
            }
            for (Scope.Range range : ranges) {
                for (int i = 0; i < range.columns().size(); i++) {
                    Value column = range.column(i);
                    outputs.add(column);
                    scope.ungrouped.put(column, Name.of(range.columns().get(i).name()));
                }
                columns.addAll(range.columns());
            }
            return;
        }
        Value value = compiler.value(item.value(), scope);
        boolean named = item.alias().isEmpty() && item.value() instanceof Expression.ColumnName;
        outputs.add(value);
        columns.add(
                new Column(named ? ((Expression.ColumnName) item.value()).name().last() : item.alias(), value.type()));
    }

    /** A bare name or number in ORDER BY means a column of the result, if there is such a column. */
    private Value sortValue(Expression key) {
        if (key instanceof Expression.Literal literal && literal.value().value() instanceof Long position) {
            if (position < 1 || position > outputs.size()) {
                throw new SqlError(108, "The ORDER BY position number " + position + " is out of range.");
            }
            return outputs.get(position.intValue() - 1);
        }
        if (key instanceof Expression.ColumnName column && column.name().parts().size() == 1) {
            for (int i = 0; i < columns.size(); i++) {
                if (columns.get(i).name().equalsIgnoreCase(column.name().last())) {
                    return outputs.get(i);
                }
            }
        }
        return compiler.value(key, scope);
    }

    private Stage group(List<Value> groups) {
        scope.ungrouped.forEach((column, name) -> {
            if (groups.stream().noneMatch(column::sameColumn)) {
                throw new SqlError(
                        8120,
                        "Column '" + name + "' is not contained in an aggregate function or the GROUP BY clause.");
            }
        });
        if (!groups.isEmpty()
                || scope.aggregates.size() != 1
                || !scope.aggregates.get(0).extreme()) {
            return Aggregate.group(from.stage(select.where(), List.of()), groups, scope.aggregates);
        }
        // A lone MIN or MAX is the first value of an index.
        Value value = scope.aggregates.get(0).arguments().get(0);
        List<SortKey> order =
                List.of(new SortKey(value, scope.aggregates.get(0).name().equals("max")));
        Stage all = from.stage(select.where(), order);
        Stage first = (frame, next) -> all.run(frame, () -> value.get(frame) == null || !next.getAsBoolean());
        return Aggregate.group(from.delivers(order) ? first : all, groups, scope.aggregates);
    }

    private Relation limit(Relation relation) {
        if (select.top() == null && select.offset() == null) {
            return relation;
        }
        RowCount top = RowCount.of(compiler, select.top(), outer, Long.MAX_VALUE);
        RowCount offset = RowCount.of(compiler, select.offset(), outer, 0);
        return relation.sending((frame, receiver) -> {
            var left = new Object() {
                long toSkip = offset.get(frame);
                long toSend = top.get(frame);
                boolean wanted = true;
            };
            if (left.toSend > 0) {
                relation.rows().send(frame, row -> {
                    if (left.toSkip-- > 0) {
                        return true;
                    }
                    left.wanted = receiver.test(row);
                    return left.wanted && --left.toSend > 0;
                });
            }
            return left.wanted;
        });
    }
}
