package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.engine.Extension.RowChange;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.From;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Stage;
import dev.tailrace.sandbox.query.Test;
import dev.tailrace.sandbox.tsql.Expression.Condition;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** MERGE: the source outer-joined to the target, and then the target's rows that nothing matched. */
record Merge(
        List<Query.Derived> common,
        Query.Named target,
        Query.Source source,
        Condition on,
        List<Clause> clauses,
        Output output)
        implements Plan.Compilation<Long> {

    enum When {
        MATCHED,
        NOT_IN_TARGET,
        NOT_IN_SOURCE
    }

    record Clause(When when, Condition condition, String verb, Assignments assignments) {}

    private record Action(When when, Test test, Function<Frame, RowChange> change) {}

    static Merge parse(Parser in, List<Query.Derived> common) {
        in.accept("into");
        var name = in.name();
        var hints = in.hints();
        Query.Named target = new Query.Named(name, List.of(), in.alias(), hints);
        in.expect("using");
        Query.Source source = in.source();
        in.expect("on");
        Condition on = in.condition();
        List<Clause> clauses = new ArrayList<>();
        do {
            clauses.add(clause(in));
        } while (in.is("when"));
        return new Merge(common, target, source, on, clauses, Output.parse(in));
    }

    private static Clause clause(Parser in) {
        in.expect("when");
        boolean unmatched = in.accept("not");
        in.expect("matched");
        in.accept("by", "target");
        When when = !unmatched ? When.MATCHED : in.accept("by", "source") ? When.NOT_IN_SOURCE : When.NOT_IN_TARGET;
        Condition condition = in.accept("and") ? in.condition() : Parser.ALWAYS;
        in.expect("then");
        String verb = when == When.NOT_IN_TARGET ? in.expectAny("insert") : in.expectAny("update", "delete");
        if (!verb.equals("insert")) {
            return new Clause(when, condition, verb, verb.equals("update") ? Assignments.parse(in) : Assignments.NONE);
        }
        List<String> columns = in.columnList();
        in.expect("values");
        return new Clause(
                when,
                condition,
                verb,
                new Assignments(columns, in.values().rows().get(0)));
    }

    @Override
    public Plan.Body<Long> compile(Compiler compiler, EngineSession session) {
        Writer writer = new Writer(compiler, session, target.name(), Results.Statement.MERGE, output);
        Scope outer = new Scope(null).with(common);
        From joined = new From(compiler, List.of(Parser.first(source), new Query.Join(target, true, false, on)), outer);
        From alone = new From(compiler, List.of(Parser.first(target)), outer);
        Scope.Range joinedTarget = joined.scope().ranges().get(1);
        int aloneSlot = alone.scope().ranges().get(0).slot();
        Scope sourceOnly = new Scope(outer).add(joined.scope().ranges().get(0));
        List<Action> actions = clauses.stream()
                .map(clause -> switch (clause.when) {
                    case MATCHED -> action(compiler, writer, clause, joined.scope(), joinedTarget.slot());
                    case NOT_IN_TARGET -> action(compiler, writer, clause, sourceOnly, joinedTarget.slot());
                    case NOT_IN_SOURCE -> action(compiler, writer, clause, alone.scope(), aloneSlot);
                })
                .toList();
        Stage pairs = joined.stage(Parser.ALWAYS);
        Stage targets = alone.stage(Parser.ALWAYS);
        return (frame, results) -> {
            List<RowChange> changes = new ArrayList<>();
            Set<Object> matched = new HashSet<>();
            Set<Object> changed = new HashSet<>();
            pairs.forEach(frame, () -> {
                Object[] row = frame.rows[joinedTarget.slot()];
                matched.add(row);
                first(actions, writer.holds(row) ? When.MATCHED : When.NOT_IN_TARGET, frame)
                        .ifPresent(change -> {
                            if (writer.holds(row) && !changed.add(row)) {
                                throw new SqlError(
                                        8672,
                                        "The MERGE statement attempted to UPDATE or DELETE the same row more than once.");
                            }
                            changes.add(change);
                        });
            });
            if (actions.stream().anyMatch(action -> action.when == When.NOT_IN_SOURCE)) {
                targets.where(each -> !matched.contains(each.rows[aloneSlot]))
                        .forEach(
                                frame,
                                () -> first(actions, When.NOT_IN_SOURCE, frame).ifPresent(changes::add));
            }
            return writer.apply(changes, frame, results);
        };
    }

    private static Optional<RowChange> first(List<Action> actions, When when, Frame frame) {
        return actions.stream()
                .filter(action -> action.when == when && action.test.holds(frame))
                .findFirst()
                .map(action -> action.change.apply(frame));
    }

    private static Action action(Compiler compiler, Writer writer, Clause clause, Scope scope, int slot) {
        writer.require(clause.verb.toUpperCase(Locale.ROOT));
        Test test = compiler.test(clause.condition, scope);
        Assignments assignments = clause.assignments;
        if (clause.verb.equals("insert")) {
            var maker = writer.maker.inserting(
                    assignments.columns().isEmpty() ? writer.maker.insertable() : assignments.columns(),
                    writer.maker.compile(assignments.values(), scope));
            return new Action(clause.when, test, frame -> new RowChange(null, maker.apply(frame)));
        }
        var maker = assignments.updating(writer, slot, scope);
        boolean update = clause.verb.equals("update");
        return new Action(
                clause.when, test, frame -> new RowChange(frame.rows[slot], update ? maker.apply(frame) : null));
    }
}
