package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.Relation;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Sources;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Query;
import java.util.List;
import java.util.Objects;

/** The OUTPUT clause of a statement that writes. With no items, there is none. */
record Output(List<Query.Item> items) {
    interface Compiled {
        void send(List<RowChange> changes, Frame frame, Results results);
    }

    static Output parse(Parser in) {
        return new Output(in.accept("output") ? in.list(in::item) : List.of());
    }

    Compiled compile(Compiler compiler, Table table) {
        if (items.isEmpty()) {
            return (changes, frame, results) -> {};
        }
        var deleted = new Scope.Range(Name.of("deleted"), compiler.slot(), Sources.columns(table), table, true);
        var inserted = new Scope.Range(Name.of("inserted"), compiler.slot(), Sources.columns(table), table, true);
        Relation relation = compiler.query(
                Parser.select(items, List.of(), Parser.ALWAYS),
                new Scope(null).add(deleted).add(inserted));
        Object[] nulls = new Object[table.columns().size()];
        return (changes, frame, results) -> {
            results.columns(relation.columns());
            for (RowChange change : changes) {
                frame.rows[deleted.slot()] = Objects.requireNonNullElse(change.before(), nulls);
                frame.rows[inserted.slot()] = Objects.requireNonNullElse(change.after(), nulls);
                relation.all(frame).forEach(results::row);
            }
        };
    }
}
