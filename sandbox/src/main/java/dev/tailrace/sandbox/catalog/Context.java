package dev.tailrace.sandbox.catalog;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.TypedValue;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Supplier;

/**
 * A session at work in one database, as routines and extensions see it. Use it on the session's thread only.
 *
 * <p>Everything that writes, DDL included, joins the session's open transaction and is undone with it; with none open,
 * it commits by itself. SQL sent from here runs with every permission, calls no DDL hook, and throws its first error.
 */
public interface Context {
    Database database();

    /** What the session's login may do in {@link #database}. */
    Access access();

    boolean hasOnServer(String permission);

    /** The server's clock, in the server's zone. */
    LocalDateTime now();

    /** Runs a batch whose parameters are {@code @p1}, {@code @p2} and so on, and returns all its rows. */
    List<Object[]> query(String sql, TypedValue... parameters);

    /** Like {@link #query}, but sends the result sets on. */
    void query(Results results, String sql, TypedValue... parameters);

    /** The quick way to insert: whole rows, with values of the columns' types. No hook is called. */
    void insert(Table table, List<Object[]> rows);

    /** Runs the work in the open transaction or else in one of its own, and undoes it if it throws. */
    <T> T atomically(Supplier<T> work);

    /** Waits for the transactions that use the table, then keeps others from it until this transaction ends. */
    void lock(Table table);

    /** Adds an entry to those that the extensions get when this transaction commits. A rollback takes it out. */
    void journal(Object entry);

    /** Runs the action if what is being done now is rolled back, wholly or to an earlier savepoint. */
    void onRollback(Runnable action);

    /** Creates or replaces a routine of this database. {@code DROP FUNCTION} removes it. */
    void define(String schema, String name, Routine routine);

    /** Sets {@code sys.databases.is_cdc_enabled}. */
    void setCdcEnabled(boolean enabled);

    /** Sets {@code sys.tables.is_tracked_by_cdc}. */
    void setTracked(int tableId, boolean tracked);
}
