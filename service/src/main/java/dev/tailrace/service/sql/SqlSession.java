package dev.tailrace.service.sql;

import io.smallrye.mutiny.Uni;
import java.util.List;

/** One connection, in autocommit and READ COMMITTED. */
public interface SqlSession {
    /** What every new connection runs. Low deadlock priority makes the reader, not a writer, the victim. */
    String SETUP = "SET LOCK_TIMEOUT 5000; SET DEADLOCK_PRIORITY LOW; SET TEXTSIZE 2147483647;"
            + " SET TRANSACTION ISOLATION LEVEL READ COMMITTED";

    /**
     * Runs a statement that has one result, and returns all of its rows or fails.
     *
     * @param parameters for {@code @P1} onwards: each a {@code Long}, a {@code byte[]} of up to 8,000 bytes or a short
     *     {@code String}, and of the same class whenever this text is run
     */
    Uni<List<SqlRow>> query(String sql, List<?> parameters);

    default Uni<List<SqlRow>> query(String sql) {
        return query(sql, List.of());
    }
}
