package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Routine.Parameter;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Variable;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Token;
import dev.tailrace.sandbox.types.Casts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Calls of procedures, by EXEC or by a client's request. */
final class Calls {
    private record Written(String name, Plan<TypedValue> value, String outputTo) {}

    private Calls() {}

    /** Matches arguments to parameters, by position and then by name. */
    static final class Binding {
        final Object[] values;

        private final List<Parameter> parameters;
        private final List<Argument> arguments;
        private final List<Integer> positions = new ArrayList<>();

        Binding(String routine, List<Parameter> parameters, List<Argument> arguments) {
            this.parameters = parameters;
            this.arguments = arguments;
            values = new Object[parameters.size()];
            boolean[] given = new boolean[values.length];
            for (Argument argument : arguments) {
                int position = position(routine, argument.name(), positions.size());
                positions.add(position);
                given[position] = true;
                values[position] =
                        Casts.cast(argument.value(), parameters.get(position).type());
            }
            for (int i = 0; i < values.length; i++) {
                Parameter parameter = parameters.get(i);
                if (!given[i] && parameter.required()) {
                    throw new SqlError(
                            201,
                            "'" + routine + "' expects parameter '" + parameter.name() + "', which was not supplied.");
                }
                values[i] = given[i] ? values[i] : Casts.normalize(parameter.fallback());
            }
        }

        private int position(String routine, String name, int next) {
            if (next >= parameters.size()) {
                throw new SqlError(8144, "Procedure or function " + routine + " has too many arguments specified.");
            }
            if (name.isEmpty() || parameters.get(next).name().equalsIgnoreCase(name)) {
                return next;
            }
            return IntStream.range(0, parameters.size())
                    .filter(i -> parameters.get(i).name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new SqlError(8145, name + " is not a parameter for procedure " + routine + "."));
        }

        List<Argument> outputs() {
            return IntStream.range(0, arguments.size())
                    .filter(i -> arguments.get(i).output())
                    .mapToObj(i -> new Argument(
                            arguments.get(i).name(),
                            new TypedValue(parameters.get(positions.get(i)).type(), values[positions.get(i)]),
                            true))
                    .toList();
        }
    }

    static List<Argument> call(EngineSession session, Name name, List<Argument> arguments, Results results) {
        SessionContext context = session.context(name.database());
        boolean system = Set.of("", "dbo", "sys").contains(name.schema().toLowerCase(Locale.ROOT));
        if (system && name.last().equalsIgnoreCase("sp_executesql") && !arguments.isEmpty()) {
            String sql = Statements.text(arguments.get(0).value());
            String declarations =
                    arguments.size() > 1 ? Statements.text(arguments.get(1).value()) : "";
            List<Argument> rest = arguments.stream().skip(2).toList();
            return session.within(context, () -> session.interpreter.run(sql, declarations, rest, results));
        }
        Routine routine = new Compiler(session)
                .routine(name, "EXECUTE")
                .or(() -> session.systemRoutine("sys", name.last()).filter(found -> system))
                .orElse(null);
        if (!(routine instanceof Routine.Procedure procedure)) {
            throw new SqlError(2812, "Could not find stored procedure '" + name + "'.");
        }
        Binding binding = new Binding(name.last(), procedure.parameters(), arguments);
        procedure.body().run(context, binding.values, results);
        return binding.outputs();
    }

    /** Reads what follows EXEC. */
    static Step parse(Parser in) {
        if (in.is("(")) {
            return step(
                    Name.of("sp_executesql"), List.of(new Written("", Plan.of(in.enclosed(in::expression)), "")), "");
        }
        String status = parameterName(in);
        Name name = in.name();
        boolean any = in.isIdentifier()
                || in.is("null")
                || in.is("default")
                || in.is("-")
                || !(in.is(Token.Kind.WORD) || in.is(Token.Kind.SYMBOL) || in.atEnd());
        return step(name, any ? in.list(() -> argument(in)) : List.of(), status);
    }

    private static String parameterName(Parser in) {
        if (!in.is(Token.Kind.VARIABLE) || !in.peek(1).key().equals("=")) {
            return "";
        }
        String name = in.next().key();
        in.next();
        return name;
    }

    private static Written argument(Parser in) {
        String name = parameterName(in);
        Expression value = in.isIdentifier() ? Parser.literal(in.identifier()) : in.expression();
        if (value instanceof Expression.Arithmetic || in.is("(")) {
            throw in.syntaxError();
        }
        boolean output = !in.acceptAny("output", "out").isEmpty();
        return new Written(
                name, Plan.of(value), output && value instanceof Expression.Variable variable ? variable.name() : "");
    }

    private static Step step(Name name, List<Written> written, String status) {
        return (session, results) -> {
            List<Argument> arguments = written.stream()
                    .map(each -> new Argument(each.name, each.value.run(session, results), !each.outputTo.isEmpty()))
                    .toList();
            var outputs = call(session, name, arguments, results).iterator();
            for (Written each : written) {
                if (!each.outputTo.isEmpty()) {
                    Variable variable = session.variable(each.outputTo);
                    variable.value = Casts.cast(outputs.next().value(), variable.type);
                }
            }
            if (!status.isEmpty()) {
                Variable variable = session.variable(status);
                variable.value = Casts.cast(Parser.literal(0).value(), variable.type);
            }
        };
    }
}
