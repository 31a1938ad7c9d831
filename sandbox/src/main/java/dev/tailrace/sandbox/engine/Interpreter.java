package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Routine.Parameter;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Variable;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.tsql.Token;
import dev.tailrace.sandbox.types.Errors;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a session's batches, and decides how far an error reaches: the statement, the batch or the transaction. */
final class Interpreter {
    private static final int KEPT_BATCHES = 2000;
    private static final int LONGEST_KEPT_LITERAL_BATCH = 2000;
    private static final Set<Integer> END_TRANSACTION = Set.of(241, 245, 596, 1205, 8114, 8169);
    private static final Set<Integer> END_BATCH = Set.of(207, 208, 209, 213, 911, 4104, 8120, Errors.UNSUPPORTED);

    /** Leaves a loop or a batch early. */
    static final class Jump extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final String keyword;

        Jump(String keyword) {
            super(keyword, null, false, false);
            this.keyword = keyword;
        }
    }

    private record Text(String sql, String declarations) {}

    private record Batch(List<Parameter> parameters, Step body) {}

    /** The error that the innermost CATCH is handling. */
    @Nullable
    SqlError caught;

    private final EngineSession session;
    private final Map<Text, Batch> batches = new LinkedHashMap<>(16, 0.75f, true);
    private Map<String, Variable> variables = new HashMap<>();
    private int catchers;

    Interpreter(EngineSession session) {
        this.session = session;
    }

    /** Runs a client's request, and reports the error that ends it. */
    void request(Results results, Runnable work) {
        try {
            work.run();
        } catch (SqlError error) {
            report(error, results);
        } catch (ArithmeticException | DateTimeException | ClassCastException | IllegalArgumentException e) {
            report(Errors.unsupported("An argument (" + e + ")"), results);
        } catch (StackOverflowError e) {
            report(new SqlError(191, 15, "Some part of your SQL statement is nested too deeply."), results);
        }
    }

    private void report(SqlError error, Results results) {
        if (endsTransaction(error)) {
            session.transactions.abort(results);
        }
        results.error(error);
    }

    private boolean endsTransaction(SqlError error) {
        return END_TRANSACTION.contains(error.number()) || session.settings.on("xact_abort");
    }

    List<Argument> run(String sql, String declarations, List<Argument> arguments, Results results) {
        Batch batch = batch(new Text(sql, declarations));
        Calls.Binding binding = new Calls.Binding("the batch", batch.parameters, arguments);
        Map<String, Variable> outer = variables;
        variables = new HashMap<>();
        try {
            for (int i = 0; i < batch.parameters.size(); i++) {
                Parameter parameter = batch.parameters.get(i);
                declare(parameter.name(), new Variable(parameter.type(), List.of())).value = binding.values[i];
            }
            try {
                batch.body.run(session, results);
            } catch (Jump exit) {
                results.done(Results.Statement.OTHER, -1);
            }
            for (int i = 0; i < batch.parameters.size(); i++) {
                binding.values[i] = variable(batch.parameters.get(i).name()).value;
            }
            return binding.outputs();
        } finally {
            variables = outer;
        }
    }

    private Batch batch(Text text) {
        Batch batch = batches.get(text);
        if (batch == null) {
            batch = new Batch(parameters(text.declarations), new Statements(new Parser(text.sql)).batch());
            if (!text.declarations.isEmpty() || text.sql.length() <= LONGEST_KEPT_LITERAL_BATCH) {
                batches.put(text, batch);
            }
            if (batches.size() > KEPT_BATCHES) {
                batches.remove(batches.keySet().iterator().next());
            }
        }
        return batch;
    }

    private List<Parameter> parameters(String declarations) {
        Parser in = new Parser(declarations);
        return in.atEnd()
                ? List.of()
                : in.list(() -> {
                    String name = in.expect(Token.Kind.VARIABLE).key();
                    in.accept("as");
                    Parameter parameter = Parameter.required(name, new Compiler(session).type(in.typeName()));
                    in.acceptAny("output", "out");
                    return parameter;
                });
    }

    /** Runs one statement of a batch or block. */
    void step(Step step, Results results) {
        try {
            session.transaction().checkAlive();
            step.run(session, results);
        } catch (SqlError error) {
            if (catchers > 0
                    || error.severity() == 15
                    || END_BATCH.contains(error.number())
                    || endsTransaction(error)) {
                throw error;
            }
            session.rowCount = 0;
            results.error(error);
        }
    }

    /** Runs work in which every error is thrown, and none is reported. */
    <T> T throwing(Supplier<T> work) {
        catchers++;
        try {
            return work.get();
        } finally {
            catchers--;
        }
    }

    /** Runs the body of a TRY, and returns the error for its CATCH. */
    @Nullable
    SqlError attempt(Step body, Results results) {
        try {
            throwing(() -> {
                body.run(session, results);
                return body;
            });
            return null;
        } catch (SqlError error) {
            if (error.number() == 1205) {
                session.transactions.abort(results);
            }
            return error;
        }
    }

    boolean catching() {
        return catchers > 0;
    }

    Variable declare(String name, Variable variable) {
        return variables.computeIfAbsent(name, key -> variable);
    }

    Variable variable(String name) {
        Variable variable = variables.get(name);
        if (variable == null) {
            throw new SqlError(137, 15, "Must declare the scalar variable \"" + name + "\".");
        }
        return variable;
    }
}
