package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds a feature to the engine. Hooks run on the thread of the session concerned, many at a time, and refuse what is
 * happening by throwing a {@code SqlError}. Tables are made with ordinary SQL, through a {@link Context}.
 */
public interface Extension {
    /** Called once, before any login. */
    void start(Host host);

    /** Called when the engine closes. */
    default void stop() {}

    /** Called inside the statement's transaction, with the table locked. */
    default void beforeDdl(Context context, Ddl ddl) {}

    /** Called inside the statement's transaction; the catalog now holds the changed table, unless it was dropped. */
    default void afterDdl(Context context, Ddl ddl) {}

    /** Called at the end of each INSERT, UPDATE, DELETE and MERGE that touched rows. See {@link Context#journal}. */
    default void afterWrite(Context context, Write write) {}

    /**
     * Called, holding {@link Database#commitLock}, for each database in which a committing transaction has journal
     * entries. SQL sent before {@code commit} runs is still part of the transaction.
     *
     * @param began when the transaction first wrote
     * @param commit must be run exactly once; it makes the transaction visible
     */
    default void aroundCommit(Context context, LocalDateTime began, List<Object> journal, Runnable commit) {
        commit.run();
    }

    /** Returns what a backup must keep besides the catalog and the rows. Called holding the commit lock. */
    default @Nullable Object backup(Database database) {
        return null;
    }

    /** Called before a restored database opens. The one it replaces has been {@link #dropped}. */
    default void restored(Database database, @Nullable Object backup) {}

    /** Whether the log has something that the extension has yet to read. */
    default boolean holdsLog(Database database) {
        return false;
    }

    /** Called when a database goes, after its sessions have ended. */
    default void dropped(Database database) {}

    /** The engine, as an extension sees it. Safe for use from many threads. */
    interface Host {
        /** Adds a routine that every database has, such as {@code sys.sp_x}. */
        void register(String schema, String name, Routine routine);

        List<Database> databases();

        /**
         * Runs background work in a session of its own, as {@code sa}.
         *
         * @throws dev.tailrace.sandbox.api.SqlError 911 if that database has been dropped or restored over
         */
        <T> T run(Database database, Function<Context, T> work);

        /** The server's clock, in the server's zone. */
        LocalDateTime now();

        /** 2019 or 2022. */
        int version();

        Platform platform();

        /** Whether SQL Server Agent is running. */
        AtomicBoolean agent();
    }

    /**
     * One change to the definition of an existing table. A statement that makes several is reported once for each.
     *
     * @param table as it was before the statement
     * @param target the name of the column, index or constraint concerned, or else empty
     * @param text the whole statement
     */
    record Ddl(Kind kind, Table table, String target, String text) {
        public enum Kind {
            ADD_COLUMN,
            DROP_COLUMN,
            ALTER_COLUMN,
            RENAME_COLUMN,
            RENAME_TABLE,
            /** Also a key or a check that is added by {@code ALTER TABLE}. */
            ADD_INDEX,
            /** Also a constraint that is dropped by {@code ALTER TABLE}. */
            DROP_INDEX,
            TRUNCATE,
            DROP_TABLE,
            OTHER
        }
    }

    /**
     * What one statement did to a table, in the order it found the rows. Updates that change nothing are included.
     *
     * @param assigned the ids of the columns that an UPDATE, or a MERGE's update, assigns
     */
    record Write(Table table, Results.Statement statement, Set<Integer> assigned, List<RowChange> rows) {}

    /**
     * A row before and after; an insert has no before and a delete no after. The arrays must not be changed. They hold
     * the values in the order of the table's columns, then one more that only the engine uses.
     */
    @SuppressWarnings("ArrayRecordComponent")
    record RowChange(
            @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {}
}
