package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.engine.Extension;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a transaction journals, in the order it happens. */
sealed interface Entry {
    /**
     * One statement's changes to a tracked table.
     *
     * @param deferred whether its updates are logged as deletes and inserts
     * @param firstLsn of its first log record; the others follow without gaps
     */
    record Changes(List<Instance> instances, Extension.Write write, boolean deferred, long firstLsn) implements Entry {}

    /** DDL on a tracked table, with the column's new definition if its type changed. */
    record Altered(
            List<Instance> instances,
            String command,
            @Nullable TableColumn retyped) implements Entry {}

    record Enabled(Instance instance, LocalDateTime created) implements Entry {}

    /** Marks where the log ends when nothing has been captured for a while. */
    record Idle() implements Entry {}

    /** Work to do if the transaction commits. It never enters the log. */
    record OnCommit(Runnable action) implements Entry {}
}
