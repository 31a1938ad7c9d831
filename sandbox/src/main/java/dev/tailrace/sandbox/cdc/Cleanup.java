package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.optional;
import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes old changes: the low-water marks are raised and committed first, and the rows go afterwards in batches. */
final class Cleanup {
    private Cleanup() {}

    static void register(Captures captures) {
        captures.procedure(
                "sp_cdc_cleanup_change_table",
                (context, arguments, results) -> one(context, captures.owned(context), arguments),
                required("@capture_instance", Types.SYSNAME),
                required("@low_water_mark", Sql.LSN),
                optional("@threshold", Types.BIGINT, null),
                optional("@fCleanupFailed", Types.BIT, null));
    }

    /** What the cleanup job does. */
    static void expired(Context context, Capture capture) {
        Jobs.Settings settings = capture.jobs.settings();
        if (!(Metadata.newest(context, "tran_end_time") instanceof LocalDateTime newest)) {
            return;
        }
        Object mark = LsnFunctions.atTime(
                context, "smallest greater than or equal", newest.minusMinutes(settings.retention()));
        Sql.run(context, "UPDATE cdc.change_tables SET start_lsn = @p1 WHERE start_lsn < @p1", mark);
        purge(context, capture.instances.all(), settings.threshold());
    }

    private static void one(Context context, Capture capture, @Nullable Object[] arguments) {
        Instance instance = capture.instances.require(context, arguments[0]);
        long threshold =
                JobProcedures.setting("@threshold", arguments[2], Jobs.Settings.DEFAULT.threshold(), 1, Long.MAX_VALUE);
        Object mark = arguments[1];
        if (mark != null) {
            if (LsnFunctions.time(context, mark) == null) {
                throw new SqlError(
                        22964,
                        "The LSN specified as the new low end point must be the start_lsn of an entry in cdc.lsn_time_mapping.");
            }
            if (!Lsn.atMost(Metadata.start(context, instance), mark)) {
                throw new SqlError(
                        22957,
                        "The LSN specified as the new low end point of '" + instance.name()
                                + "' is not within its timeline.");
            }
            Metadata.setStart(context, instance, mark);
        }
        purge(context, List.of(instance), threshold);
        arguments[3] = false;
    }

    private static void purge(Context context, List<Instance> instances, long threshold) {
        for (Instance instance : instances) {
            deleteBelow(
                    context, instance.changeTable(), "[__$start_lsn]", Metadata.start(context, instance), threshold);
        }
        Object lowest = Sql.value(context, "SELECT MIN(start_lsn) FROM cdc.change_tables");
        deleteBelow(context, "cdc.lsn_time_mapping", "start_lsn", lowest, threshold);
    }

    private static void deleteBelow(
            Context context, String table, String column, @Nullable Object mark, long threshold) {
        String rows = " FROM " + table + " WHERE " + column + " < @p1";
        while (mark != null && Sql.value(context, "SELECT TOP 1 1" + rows, mark) != null) {
            Sql.run(context, "DELETE TOP (@p2)" + rows, mark, threshold);
        }
    }
}
