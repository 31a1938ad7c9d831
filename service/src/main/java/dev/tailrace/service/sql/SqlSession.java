package dev.tailrace.service.sql;

import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Supplier;

/** One connection, in autocommit and READ COMMITTED. */
public interface SqlSession {
    /**
     * What every new connection runs. Low deadlock priority makes the reader, not a writer, the victim. A server can turn
     * NOCOUNT on for all sessions, and leases and migrations depend on row counts.
     */
    String SETUP = "SET LOCK_TIMEOUT 5000; SET DEADLOCK_PRIORITY LOW; SET TEXTSIZE 2147483647;"
            + " SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET NOCOUNT OFF";

    /**
     * Runs a statement that has one result, and returns all of its rows or fails.
     *
     * @param parameters for {@code @P1} onwards: each a {@code Long}, a {@code byte[]} or a {@code String}
     */
    Uni<List<SqlRow>> query(String sql, List<?> parameters);

    /** Runs a statement that has no result, and returns the number of rows that it changed. */
    Uni<Long> execute(String sql, List<?> parameters);

    /** Commits if the work succeeds, and otherwise rolls back. */
    <T> Uni<T> inTransaction(Supplier<Uni<T>> work);

    default Uni<List<SqlRow>> query(String sql) {
        return query(sql, List.of());
    }
}
