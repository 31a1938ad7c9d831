package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.query.Frame;
import dev.tailrace.sandbox.query.Scope;
import dev.tailrace.sandbox.query.Value;
import dev.tailrace.sandbox.tsql.Expression;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement that is compiled when first run, and again whenever what it was compiled against has changed. */
final class Plan<T> {
    interface Body<T> {
        T run(Frame frame, Results results);
    }

    interface Compilation<T> {
        Body<T> compile(Compiler compiler, EngineSession session);
    }

    private record Basis(long catalogVersion, Database database, boolean internal, Settings settings) {
        static Basis of(EngineSession session) {
            return new Basis(
                    session.engine.catalogVersion.get(),
                    session.context("").database(),
                    session.internal(),
                    session.settings);
        }
    }

    private record Compiled<T>(Basis basis, Compiler compiler, Body<T> body) {}

    private final Compilation<T> compilation;
    private @Nullable Compiled<T> latest;

    Plan(Compilation<T> compilation) {
        this.compilation = compilation;
    }

    static <T> Plan<T> evaluating(Function<Compiler, Function<Frame, T>> compilation) {
        return new Plan<>((compiler, session) -> {
            Function<Frame, T> evaluation = compilation.apply(compiler);
            return (frame, results) -> evaluation.apply(frame);
        });
    }

    static Plan<TypedValue> of(Expression expression) {
        return evaluating(compiler -> {
            Value value = compiler.value(expression, new Scope(null));
            return frame -> new TypedValue(value.type(), value.get(frame));
        });
    }

    static Plan<Boolean> ofCondition(Expression.Condition condition) {
        return evaluating(compiler -> compiler.test(condition, new Scope(null))::holds);
    }

    T run(EngineSession session, Results results) {
        while (true) {
            Basis basis = Basis.of(session);
            if (latest == null || !latest.basis.equals(basis)) {
                Compiler compiler = new Compiler(session);
                latest = new Compiled<>(basis, compiler, compilation.compile(compiler, session));
            }
            Compiled<T> plan = latest;
            if (!plan.compiler.tables.isEmpty()) {
                session.transactions.beginImplicitly(results);
            }
            Optional<T> result = session.transactions.atomically(() -> {
                plan.compiler.exclusive.forEach(session.transaction()::lockExclusive);
                return session.transaction()
                        .reading(
                                plan.compiler.tables,
                                () -> session.engine.catalogVersion.get() == basis.catalogVersion
                                        ? Optional.of(plan.body.run(plan.compiler.frame(), results))
                                        : Optional.empty());
            });
            if (result.isPresent()) {
                return result.get();
            }
        }
    }
}
