package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A compiled query.
 *
 * @param samples a value of each column, which tells a bare NULL from an integer
 */
public record Relation(List<Column> columns, List<Value> samples, Sender rows) {
    public interface Sender {
        /** Sends rows as they are found, and returns false if the receiver asked to stop. */
        boolean send(Frame frame, Predicate<Object[]> receiver);
    }

    static Relation of(Compiler compiler, Query query, Scope scope) {
        if (query instanceof Query.Select select) {
            return new Selection(compiler, select, scope).compile();
        } else if (query instanceof Query.With with) {
            return of(compiler, with.body(), scope.with(with.tables()));
        } else if (query instanceof Query.Values values) {
            return append(
                    compiler,
                    values.rows().stream()
                            .map(row -> single(new Expressions(compiler, scope).values(row)))
                            .toList());
        }
        Query.Combination combination = (Query.Combination) query;
        List<Relation> branches = combination.branches().stream()
                .map(branch -> of(compiler, branch, scope))
                .toList();
        return switch (combination.operator()) {
            case "union all" -> append(compiler, branches);
            case "union" -> append(compiler, branches).distinct();
            default ->
                subtract(align(compiler, branches), combination.operator().equals("intersect"));
        };
    }

    private static Relation single(List<Value> row) {
        List<Column> columns =
                row.stream().map(value -> new Column("", value.type())).toList();
        return new Relation(columns, row, (frame, receiver) -> receiver.test(Value.row(row, frame)));
    }

    /** Converts the branches' columns to common types. */
    private static List<Relation> align(Compiler compiler, List<Relation> branches) {
        List<Column> names = branches.get(0).columns;
        if (branches.stream().anyMatch(branch -> branch.columns.size() != names.size())) {
            throw new SqlError(205, "All queries that are combined must have an equal number of expressions.");
        }
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> new Column(
                        names.get(i).name(),
                        Value.commonType(branches.stream()
                                .map(branch -> branch.samples.get(i))
                                .toList())))
                .toList();
        int slot = compiler.slot();
        return branches.stream()
                .map(branch -> {
                    List<Value> casts = IntStream.range(0, columns.size())
                            .mapToObj(i ->
                                    branch.read(slot, i).cast(columns.get(i).type()))
                            .toList();
                    return new Relation(
                            columns,
                            casts,
                            (frame, receiver) -> branch.rows.send(frame, row -> {
                                frame.rows[slot] = row;
                                return receiver.test(Value.row(casts, frame));
                            }));
                })
                .toList();
    }

    private static Relation append(Compiler compiler, List<Relation> written) {
        List<Relation> branches = align(compiler, written);
        return branches.get(0).sending((frame, receiver) -> {
            for (Relation branch : branches) {
                if (!branch.rows.send(frame, receiver)) {
                    return false;
                }
            }
            return true;
        });
    }

    private static Relation subtract(List<Relation> branches, boolean keepShared) {
        Relation first = branches.get(0).distinct();
        return first.sending((frame, receiver) -> {
            Set<Object[]> others = new TreeSet<>(Ordering.ofRows(first.types()));
            branches.stream().skip(1).forEach(branch -> others.addAll(branch.all(frame)));
            return first.rows.send(frame, row -> others.contains(row) != keepShared || receiver.test(row));
        });
    }

    Relation distinct() {
        var order = Ordering.ofRows(types());
        return sending((frame, receiver) -> {
            Set<Object[]> seen = new TreeSet<>(order);
            return rows.send(frame, row -> !seen.add(row) || receiver.test(row));
        });
    }

    Relation sending(Sender sender) {
        return new Relation(columns, samples, sender);
    }

    /** A column of this query's row, once that row is in the slot. */
    public Value read(int slot, int position) {
        return samples.get(position).untyped()
                ? Value.NULL
                : Value.column(columns.get(position).type(), slot, position);
    }

    public List<Object[]> all(Frame frame) {
        List<Object[]> all = new ArrayList<>();
        rows.send(frame, all::add);
        return all;
    }

    private List<SqlType> types() {
        return columns.stream().map(Column::type).toList();
    }

    SqlType onlyType() {
        if (columns.size() != 1) {
            throw new SqlError(116, "Only one expression can be specified in the select list of this subquery.");
        }
        return columns.get(0).type();
    }
}
