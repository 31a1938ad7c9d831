package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.query.From;
import dev.tailrace.sandbox.query.RowCount;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Stage;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** UPDATE and DELETE. */
final class Change {
    private Change() {}

    static Plan.Compilation<Long> parse(Parser in, List<Query.Derived> common, boolean update) {
        Expression top = in.accept("top") ? in.enclosed(in::expression) : null;
        if (!update) {
            in.accept("from");
        }
        Query.Named written = new Query.Named(in.name(), List.of(), "", in.hints());
        Assignments assignments = update ? Assignments.parse(in) : Assignments.NONE;
        Output output = Output.parse(in);
        List<Query.Join> joins = in.from();
        if (joins.stream().noneMatch(join -> isTarget(join, written.name()))) {
            joins.add(0, Parser.first(written));
        }
        int target = IntStream.range(0, joins.size())
                .filter(i -> isTarget(joins.get(i), written.name()))
                .findFirst()
                .orElseThrow();
        Name table = ((Query.Named) joins.get(target).source()).name();
        Expression.Condition where = in.where();

        return (compiler, session) -> {
            Writer writer = new Writer(
                    compiler, session, table, update ? Results.Statement.UPDATE : Results.Statement.DELETE, output);
            From from = new From(compiler, joins, new Scope(null).with(common));
            int slot = from.scope().ranges().get(target).slot();
            var maker = assignments.updating(writer, slot, from.scope());
            Stage rows = from.stage(where);
            RowCount limit = RowCount.of(compiler, top, new Scope(null), Long.MAX_VALUE);
            return (frame, results) -> {
                long most = limit.get(frame);
                Set<Object> seen = new HashSet<>();
                List<RowChange> changes = new ArrayList<>();
                rows.run(frame, () -> {
                    Object[] row = frame.rows[slot];
                    if (changes.size() < most && writer.holds(row) && (joins.size() == 1 || seen.add(row))) {
                        changes.add(new RowChange(row, update ? maker.apply(frame) : null));
                    }
                    return changes.size() < most;
                });
                return writer.apply(changes, frame, results);
            };
        };
    }

    private static boolean isTarget(Query.Join join, Name target) {
        return join.source() instanceof Query.Named named
                && (named.alias().equalsIgnoreCase(target.toString())
                        || (named.name().last().equalsIgnoreCase(target.last())
                                && named.name().schemaOrDefault().equalsIgnoreCase(target.schemaOrDefault())));
    }
}
