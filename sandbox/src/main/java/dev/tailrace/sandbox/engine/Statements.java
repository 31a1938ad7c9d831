package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Variable;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Token;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Reads a batch: its flow of control, its variables and its transactions. Other statements have readers of their own. */
record Statements(Parser in) {
    Step batch() {
        return until(in::atEnd);
    }

    private Step until(BooleanSupplier end) {
        List<Step> steps = new ArrayList<>();
        // A batch may start with the name of a procedure and no EXEC.
        if (in.mark() == 0 && in.isIdentifier() && !in.is("throw")) {
            steps.add(Calls.parse(in));
        }
        while (!end.getAsBoolean()) {
            if (!in.accept(";")) {
                steps.add(statement());
            }
        }
        return sequence(steps);
    }

    private static Step sequence(List<Step> steps) {
        return (session, results) -> steps.forEach(step -> session.interpreter.step(step, results));
    }

    private Step statement() {
        Step step = switch (in.peek(0).key()) {
            case "select", "with", "(", "insert", "update", "delete", "merge" -> DataStatements.parse(in);
            case "create", "alter", "drop", "truncate" -> definition();
            case "grant", "deny", "revoke" -> new SecurityStatements(in).permission();
            case "use", "kill", "backup", "restore", "checkpoint" -> new ServerStatements(in).command();
            case "reconfigure" -> Administration.reconfigure(in);
            default -> control();
        };
        in.accept(";");
        return step;
    }

    private Step definition() {
        return switch (in.peek(1).key()) {
            case "database" -> new ServerStatements(in).database();
            case "authorization" -> Administration.changeOwner(in);
            case "login", "user", "role", "server" -> new SecurityStatements(in).principal();
            case "schema", "type", "function", "view", "procedure" -> new SchemaStatements(in).parse();
            default -> new TableStatements(in).parse();
        };
    }

    private Step control() {
        String keyword = in.expectAny(
                "begin",
                "commit",
                "rollback",
                "save",
                "if",
                "while",
                "break",
                "continue",
                "return",
                "declare",
                "set",
                "exec",
                "execute",
                "print",
                "throw",
                "raiserror",
                "waitfor");
        return switch (keyword) {
            case "begin" -> in.is("tran") || in.is("transaction") ? transaction(keyword) : block();
            case "commit", "rollback", "save" -> transaction(keyword);
            case "if" -> choice();
            case "while" -> loop();
            case "declare" -> sequence(in.list(this::declaration));
            case "set" -> in.is(Token.Kind.VARIABLE) ? assignment(in.next().key()) : Settings.parse(in);
            case "exec", "execute" -> Calls.parse(in);
            case "print" -> {
                Plan<TypedValue> text = Plan.of(in.expression());
                yield (session, results) -> results.info(0, text(text.run(session, results)));
            }
            case "throw", "raiserror" -> raise(keyword.equals("throw"));
            case "waitfor" -> pause();
            default ->
                (session, results) -> {
                    throw new Interpreter.Jump(keyword);
                };
        };
    }

    private Step block() {
        if (!in.accept("try")) {
            return until(() -> in.accept("end"));
        }
        Step body = until(() -> in.accept("end", "try"));
        in.expect("begin", "catch");
        Step handler = until(() -> in.accept("end", "catch"));
        return (session, results) -> {
            SqlError outer = session.interpreter.caught;
            SqlError error = session.interpreter.attempt(body, results);
            if (error != null) {
                session.interpreter.caught = error;
                try {
                    handler.run(session, results);
                } finally {
                    session.interpreter.caught = outer;
                }
            }
        };
    }

    private Step transaction(String verb) {
        boolean mayBeNamed =
                !in.accept("work") && !in.acceptAny("tran", "transaction").isEmpty();
        String name = mayBeNamed && in.isIdentifier() ? in.identifier() : "";
        return (session, results) -> {
            switch (verb) {
                case "begin" -> {
                    session.transactions.beginImplicitly(results);
                    session.transactions.begin(name, results);
                }
                case "commit" -> session.transactions.commit(results);
                case "save" -> session.transactions.save(name);
                default -> session.transactions.rollback(name, results);
            }
            results.done(Results.Statement.OTHER, -1);
        };
    }

    private Step choice() {
        Plan<Boolean> condition = Plan.ofCondition(in.condition());
        Step then = statement();
        Step otherwise = in.accept("else") ? statement() : sequence(List.of());
        return (session, results) -> (condition.run(session, results) ? then : otherwise).run(session, results);
    }

    private Step loop() {
        Plan<Boolean> condition = Plan.ofCondition(in.condition());
        Step body = statement();
        return (session, results) -> {
            while (condition.run(session, results)) {
                try {
                    session.interpreter.step(body, results);
                } catch (Interpreter.Jump jump) {
                    if (jump.keyword.equals("break")) {
                        return;
                    } else if (!jump.keyword.equals("continue")) {
                        throw jump;
                    }
                }
            }
        };
    }

    private Step declaration() {
        String name = in.expect(Token.Kind.VARIABLE).key();
        in.accept("as");
        if (in.accept("table")) {
            var columns = in.enclosed(() -> in.list(() -> {
                var column = Map.entry(in.identifier(), in.typeName());
                in.accept("not");
                in.accept("null");
                return column;
            }));
            return (session, results) -> session.interpreter.declare(
                    name,
                    new Variable(
                            Types.INT,
                            columns.stream()
                                    .map(column ->
                                            new Column(column.getKey(), new Compiler(session).type(column.getValue())))
                                    .toList()));
        }
        Expression.TypeName type = in.typeName();
        Step declare = (session, results) ->
                session.interpreter.declare(name, new Variable(new Compiler(session).type(type), List.of()));
        return in.is("=") ? sequence(List.of(declare, assignment(name))) : declare;
    }

    private Step assignment(String name) {
        Expression variable = new Expression.Variable(name);
        String operator = in.expectAny("=", "+=", "-=", "*=", "/=");
        Expression value = operator.equals("=")
                ? in.expression()
                : new Expression.Arithmetic(operator.substring(0, 1), variable, in.expression());
        Plan<TypedValue> plan = Plan.of(new Expression.Arithmetic("=", variable, value));
        return (session, results) -> {
            plan.run(session, results);
            session.rowCount = 1;
        };
    }

    /** THROW takes a number, a message and a state; RAISERROR a message, a severity and a state. */
    private Step raise(boolean isThrow) {
        if (isThrow && !in.is(Token.Kind.NUMBER)) {
            return (session, results) -> {
                throw Objects.requireNonNullElse(
                        session.interpreter.caught, new SqlError(10704, 15, "THROW alone needs a CATCH block."));
            };
        }
        List<Expression> written = isThrow ? in.list(in::expression) : in.enclosed(() -> in.list(in::expression));
        if (written.size() != 3) {
            throw in.syntaxError();
        }
        Plan<TypedValue> message = Plan.of(written.get(isThrow ? 1 : 0));
        Plan<TypedValue> number = Plan.of(written.get(isThrow ? 0 : 1));
        return (session, results) -> {
            String text = text(message.run(session, results));
            int value = Integer.parseInt(text(number.run(session, results)));
            SqlError error = isThrow ? new SqlError(value, text) : new SqlError(50000, value, text);
            if (error.severity() <= 10) {
                results.info(error.number(), text);
            } else if (!isThrow || session.interpreter.catching()) {
                throw error;
            } else {
                results.error(error);
                throw new Interpreter.Jump("return");
            }
        };
    }

    private Step pause() {
        in.expect("delay");
        Plan<TypedValue> delay = Plan.of(in.expression());
        return (session, results) -> {
            Object time = Casts.cast(delay.run(session, results), Types.scaled(SqlType.Kind.TIME, 3));
            long end = System.nanoTime() + (time instanceof LocalTime length ? length.toNanoOfDay() : 0);
            while (end - System.nanoTime() > 0) {
                session.transaction().checkAlive();
                LockSupport.parkNanos(Math.min(end - System.nanoTime(), 20_000_000));
            }
        };
    }

    static String text(TypedValue value) {
        return Objects.toString(Casts.cast(value, Types.STRING), "");
    }
}
