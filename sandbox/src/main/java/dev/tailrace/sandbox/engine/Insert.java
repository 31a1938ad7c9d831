package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Relation;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Variable;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Query;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** INSERT, into a table or a table variable. */
record Insert(List<Query.Derived> common, Name target, List<String> columns, Output output, Query source)
        implements Plan.Compilation<Long> {

    static Plan.Compilation<Long> parse(Parser in, List<Query.Derived> common) {
        in.accept("into");
        Name target = in.tableName();
        in.hints();
        List<String> columns = in.columnList();
        Output output = Output.parse(in);
        if (target.last().startsWith("@") && !in.acceptAny("exec", "execute").isEmpty()) {
            Step call = Calls.parse(in);
            return (compiler, session) -> (frame, results) -> {
                Collector collector = new Collector();
                call.run(session, collector);
                return append(session.variable(target.last()), columns, collector.columns, collector.rows);
            };
        }
        Query source = in.accept("default", "values")
                ? new Query.Values(List.of(List.of()))
                : in.accept("values") ? in.values() : in.query();
        if (source instanceof Query.Values values && values.rows().size() > 1000) {
            throw new SqlError(10738, 15, "An INSERT statement may have at most 1000 row values.");
        }
        return new Insert(common, target, columns, output, source);
    }

    @Override
    public Plan.Body<Long> compile(Compiler compiler, EngineSession session) {
        Scope scope = new Scope(null).with(common);
        if (target.last().startsWith("@")) {
            Relation relation = compiler.query(source, scope);
            return (frame, results) ->
                    append(session.variable(target.last()), columns, relation.columns(), relation.all(frame));
        }
        Writer writer = new Writer(compiler, session, target, Results.Statement.INSERT, output);
        List<String> names = columns.isEmpty() ? writer.maker.insertable() : columns;
        if (source instanceof Query.Values values) {
            var rows = values.rows().stream()
                    .map(row ->
                            writer.maker.inserting(row.isEmpty() ? List.of() : names, writer.maker.compile(row, scope)))
                    .toList();
            return (frame, results) -> writer.apply(
                    rows.stream()
                            .map(row -> new RowChange(null, row.apply(frame)))
                            .toList(),
                    frame,
                    results);
        }
        Relation relation = compiler.query(source, scope);
        int slot = compiler.slot();
        var maker = writer.maker.inserting(
                names,
                IntStream.range(0, relation.columns().size())
                        .mapToObj(i -> relation.read(slot, i))
                        .toList());
        return (frame, results) -> {
            List<RowChange> changes = new ArrayList<>();
            relation.rows().send(frame, row -> {
                frame.rows[slot] = row;
                return changes.add(new RowChange(null, maker.apply(frame)));
            });
            return writer.apply(changes, frame, results);
        };
    }

    private static long append(Variable table, List<String> listed, List<Column> given, List<Object[]> rows) {
        List<String> own = table.columns.stream().map(Column::name).toList();
        if (!listed.isEmpty() && !listed.toString().equalsIgnoreCase(own.toString())) {
            throw Errors.unsupported("Inserting some columns of a table variable");
        }
        if (given.size() != own.size()) {
            throw new SqlError(213, "Column name or number of supplied values does not match table definition.");
        }
        for (Object[] row : rows) {
            table.rows.add(IntStream.range(0, own.size())
                    .mapToObj(i -> Casts.cast(
                            new TypedValue(given.get(i).type(), row[i]),
                            table.columns.get(i).type()))
                    .toArray());
        }
        return rows.size();
    }
}
