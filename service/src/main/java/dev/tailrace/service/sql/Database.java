package dev.tailrace.service.sql;

import io.smallrye.mutiny.Uni;
import java.util.function.Function;

/** A SQL Server database, as far as a driver is concerned. Confined to one loop. */
public interface Database {
    /**
     * Runs the work on one connection, waiting for a free one if need be. The work runs to its end even if the result is
     * no longer wanted. Failures of the database are {@link SqlFailure}s.
     */
    <T> Uni<T> withSession(Function<SqlSession, Uni<T>> work);

    void close();
}
