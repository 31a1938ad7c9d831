package dev.tailrace.sandbox.query;

import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.storage.Transaction;
import java.util.Optional;

/** The session, as queries see it. */
public interface Environment {
    /** The session in the database of this name, or with the empty string, in its current one. */
    Context context(String database);

    Transaction transaction();

    /** A variable of the running batch, or error 137. */
    Variable variable(String name);

    /** A routine that every database has. A built-in function has no schema, and {@code /arity} ends its name. */
    Optional<Routine> systemRoutine(String schema, String name);

    /** Whether the isolation level asks that what was read stays as it is. */
    boolean holdsReadLocks();
}
