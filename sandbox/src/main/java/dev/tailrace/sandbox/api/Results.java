package dev.tailrace.sandbox.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives what a request produces, in order, on the thread that runs it. */
public interface Results {
    /** Opens a result set, which {@link #done} or {@link #error} closes. */
    void columns(List<Column> columns);

    /** The array may be reused after the call. */
    void row(@Nullable Object[] values);

    /** Ends a statement. The count is negative when there is none to report. */
    void done(Statement statement, long count);

    /** Ends a statement that failed. The batch may go on. */
    void error(SqlError error);

    void info(int number, String message);

    void databaseChanged(String name);

    /** Reports a change of the outermost transaction. */
    void transaction(Transaction event);

    enum Statement {
        SELECT,
        INSERT,
        UPDATE,
        DELETE,
        MERGE,
        OTHER
    }

    enum Transaction {
        BEGAN,
        COMMITTED,
        ROLLED_BACK
    }
}
