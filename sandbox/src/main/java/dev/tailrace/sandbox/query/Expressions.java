package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compiles scalar expressions. */
record Expressions(Compiler compiler, Scope scope) {
    Value value(Expression expression) {
        if (scope.summarizing && scope.groups.contains(expression)) {
            return beforeGrouping(() -> value(expression));
        }
        return switch (expression) {
            case Expression.Literal literal -> {
                SqlType type = compiler.inDatabase(literal.value().type());
                Object constant = Casts.cast(literal.value(), type);
                yield new Value(type, _ -> constant);
            }
            case Expression.Null _ -> Value.NULL;
            case Expression.ColumnName column -> compiler.reads(scope.column(column.name()));
            case Expression.Variable variable -> {
                int index = compiler.variable(variable.name());
                yield new Value(
                        compiler.environment.variable(variable.name()).type, frame -> frame.variables[index].value);
            }
            case Expression.Arithmetic operation -> arithmetic(operation);
            case Expression.Cast cast -> cast(cast);
            case Expression.Collate collate -> collate(value(collate.value()), collate.collation());
            case Expression.Case choice -> choice(choice);
            case Expression.Subquery subquery -> scalar(compiler.query(subquery.query(), scope));
            case Expression.Call call -> call(call);
            default ->
                throw new SqlError(
                        102, 15, "Incorrect syntax: a condition, * or DEFAULT stands where a value is expected.");
        };
    }

    List<Value> values(List<Expression> expressions) {
        return expressions.stream().map(this::value).toList();
    }

    private <T> T beforeGrouping(Supplier<T> compilation) {
        scope.summarizing = false;
        T result = compilation.get();
        scope.summarizing = true;
        return result;
    }

    private Value arithmetic(Expression.Arithmetic operation) {
        Value right = value(operation.right());
        if (!operation.operator().equals("=") || !(operation.left() instanceof Expression.Variable variable)) {
            return Arithmetic.of(operation.operator(), value(operation.left()), right);
        }
        int index = compiler.variable(variable.name());
        Value assigned = right.assignTo(compiler.environment.variable(variable.name()).type);
        return new Value(assigned.type(), frame -> frame.variables[index].value = assigned.get(frame));
    }

    private Value cast(Expression.Cast cast) {
        Value value = value(cast.value());
        SqlType named = compiler.type(cast.type(), 30)
                .orElseThrow(() -> new SqlError(243, "Type " + cast.type().name() + " is not a defined system type."));
        SqlType type =
                Types.text(value.type()) ? Types.collated(named, value.type().collation()) : named;
        Value converted = value.cast(type, cast.style());
        if (cast.lenient()) {
            var conversion = Casts.between(value.untyped() ? type : value.type(), type, cast.style());
            return Value.strict(type, List.of(value), arguments -> {
                try {
                    return conversion.apply(arguments[0]);
                } catch (SqlError e) {
                    return null;
                }
            });
        }
        return cast.value() instanceof Expression.Variable ? remembering(value, converted) : converted;
    }

    /** Saves converting a variable again for each row. */
    @SuppressWarnings("ReferenceEquality") // An assignment replaces the object.
    private Value remembering(Value variable, Value converted) {
        int input = compiler.memo();
        int output = compiler.memo();
        return new Value(converted.type(), frame -> {
            Object current = variable.get(frame);
            if (current != frame.memos[input]) {
                frame.memos[output] = converted.get(frame);
                frame.memos[input] = current;
            }
            return frame.memos[output];
        });
    }

    private Value collate(Value value, String name) {
        String collation =
                name.equalsIgnoreCase("database_default") ? compiler.database().collation() : name;
        Collation.named(collation);
        if (!Types.text(value.type())) {
            throw new SqlError(447, "Expression type " + Types.spell(value.type()) + " is invalid for COLLATE clause.");
        }
        return value.cast(Types.collated(value.type(), collation));
    }

    private Value choice(Expression.Case choice) {
        List<Test> tests = choice.conditions().stream()
                .map(condition -> compiler.test(condition, scope))
                .toList();
        List<Value> written = values(Stream.concat(choice.results().stream(), Stream.of(choice.otherwise()))
                .toList());
        SqlType type = Value.commonType(written);
        List<Value> results = written.stream().map(result -> result.cast(type)).toList();
        return new Value(type, frame -> {
            int branch = 0;
            while (branch < tests.size() && !tests.get(branch).holds(frame)) {
                branch++;
            }
            return results.get(branch).get(frame);
        });
    }

    private static Value scalar(Relation relation) {
        return new Value(relation.onlyType(), frame -> {
            List<Object[]> rows = new ArrayList<>();
            relation.rows().send(frame, row -> rows.add(row) && rows.size() < 2);
            if (rows.size() > 1) {
                throw new SqlError(512, "Subquery returned more than 1 value.");
            }
            return rows.isEmpty() ? null : rows.get(0)[0];
        });
    }

    private Value call(Expression.Call call) {
        Name name = call.name();
        String key = name.toString().toLowerCase(Locale.ROOT);
        if (call.over() != null || Aggregate.NAMES.contains(key)) {
            return summary(key, call);
        }
        List<Value> arguments = values(call.arguments());
        if (!name.schema().isEmpty()) {
            return invoke(name, compiler.routine(name, "EXECUTE"), arguments).orElseThrow(() -> Errors.noObject(name));
        }
        return Functions.call(key, arguments)
                .or(() -> invoke(name, compiler.environment.systemRoutine("", key + "/" + arguments.size()), arguments))
                .orElseThrow(() -> key.startsWith("@@")
                        ? new SqlError(137, 15, "Must declare the scalar variable \"" + key + "\".")
                        : new SqlError(195, 15, "'" + name + "' is not a recognized built-in function name."));
    }

    private Optional<Value> invoke(Name name, Optional<Routine> routine, List<Value> written) {
        if (!(routine.orElse(null) instanceof Routine.ScalarFunction function)) {
            return Optional.empty();
        }
        Context context = compiler.environment.context(name.database());
        List<Value> arguments = arguments(name, function.parameters(), written);
        return Optional.of(new Value(
                function.returns(),
                frame -> Casts.normalize(function.body().call(context, Value.row(arguments, frame)))));
    }

    static List<Value> arguments(Name routine, List<SqlType> parameters, List<Value> written) {
        if (written.size() < parameters.size()) {
            throw new SqlError(
                    313,
                    "An insufficient number of arguments were supplied for the procedure or function " + routine + ".");
        }
        if (written.size() > parameters.size()) {
            throw new SqlError(8144, "Procedure or function " + routine + " has too many arguments specified.");
        }
        return IntStream.range(0, written.size())
                .mapToObj(i -> written.get(i).cast(parameters.get(i)))
                .toList();
    }

    private Value summary(String name, Expression.Call call) {
        if (!scope.summarizing) {
            throw new SqlError(147, 15, "An aggregate or window function may not appear here.");
        }
        Expression.Window over = call.over();
        if (over == null) {
            Aggregate aggregate = new Aggregate(
                    name, beforeGrouping(() -> values(call.arguments())), call.distinct(), compiler.slot());
            scope.aggregates.add(aggregate);
            return Value.column(aggregate.type(), aggregate.slot(), 0);
        }
        List<SortKey> keys = new ArrayList<>();
        over.partition().forEach(key -> keys.add(new SortKey(value(key), false)));
        over.order().forEach(key -> keys.add(new SortKey(value(key.value()), key.descending())));
        WindowFunction window = new WindowFunction(
                name, values(call.arguments()), keys, over.partition().size(), compiler.slot());
        scope.windows.add(window);
        return Value.column(window.type(), window.slot(), 0);
    }
}
