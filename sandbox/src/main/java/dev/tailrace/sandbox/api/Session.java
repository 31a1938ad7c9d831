package dev.tailrace.sandbox.api;

import java.util.List;

/** One logged-in connection. One thread uses it at a time. SQL errors go to the {@link Results}. */
public interface Session extends AutoCloseable {
    int id();

    String database();

    /** Runs a batch. */
    void execute(String batch, Results results);

    /**
     * Runs a batch with parameters, as {@code sp_executesql} does.
     *
     * @param declarations such as {@code @a int, @b binary(10) OUTPUT}; may be empty
     * @return the output arguments with their final values
     */
    List<Argument> execute(String batch, String declarations, List<Argument> arguments, Results results);

    /** Calls a procedure by its name of one to three parts, and returns its output arguments. */
    List<Argument> call(String procedure, List<Argument> arguments, Results results);

    /** Says how many prepared statements the connection now holds. The protocol keeps them, not the session. */
    void notePrepared(int handles);

    /** Rolls back what is open. */
    @Override
    void close();
}
