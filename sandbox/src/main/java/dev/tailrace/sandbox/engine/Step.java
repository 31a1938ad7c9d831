package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import java.util.function.Consumer;

/** A statement that has been read. It belongs to one session, which may run it many times. */
interface Step {
    void run(EngineSession session, Results results);

    /** A statement that reports only that it is done. */
    static Step plain(Consumer<EngineSession> action) {
        return (session, results) -> {
            action.accept(session);
            results.done(Results.Statement.OTHER, -1);
        };
    }

    /** A statement that changes the current database's catalog, wholly or not at all. */
    static Step ddl(Consumer<SessionContext> action) {
        return (session, results) -> {
            session.transactions.beginImplicitly(results);
            session.transactions.atomically(() -> action.accept(session.context("")));
            results.done(Results.Statement.OTHER, -1);
        };
    }
}
