package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.types.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sys.sp_cdc_disable_db} and {@code sys.sp_cdc_disable_table}. */
final class Disabling {
    private Disabling() {}

    static void register(Captures captures) {
        captures.procedure("sp_cdc_disable_db", (context, none, results) -> {
            captures.requireEnabler(context);
            if (context.database().cdcEnabled()) {
                database(context, captures.enabled(context));
            } else {
                results.info(
                        22901,
                        "The database '" + context.database().name() + "' is not enabled for Change Data Capture.");
            }
        });
        captures.procedure(
                "sp_cdc_disable_table",
                (context, arguments, results) -> table(context, captures.owned(context), arguments),
                required("@source_schema", Types.SYSNAME),
                required("@source_name", Types.SYSNAME),
                required("@capture_instance", Types.SYSNAME));
    }

    static void database(Context context, Capture capture) {
        context.atomically(() -> {
            instances(context, capture, capture.instances.all());
            Metadata.drop(context);
            context.setCdcEnabled(false);
            context.journal(new Entry.OnCommit(() -> {
                capture.jobs.drop();
                capture.log.truncateThrough(Long.MAX_VALUE);
            }));
            return capture;
        });
    }

    private static void table(Context context, Capture capture, @Nullable Object[] arguments) {
        Table source = Enabling.source(context, arguments);
        String name = Sql.text(arguments[2]).stripTrailing();
        List<Instance> chosen = capture.instances.of(source.id()).stream()
                .filter(instance -> name.equalsIgnoreCase("all") || name.equalsIgnoreCase(instance.name()))
                .toList();
        if (chosen.isEmpty()) {
            throw new SqlError(
                    22960,
                    "Change data capture instance '" + name + "' has not been enabled for the source table '" + source
                            + "'.");
        }
        context.atomically(() -> {
            instances(context, capture, chosen);
            return chosen;
        });
    }

    /** Unread changes go too, and with the last instance so does the mapping. */
    static void instances(Context context, Capture capture, List<Instance> chosen) {
        for (Instance instance : chosen) {
            context.lock(instance.source(context));
            // The catalog changes at once, so a reader would otherwise find the instance without its change table.
            context.lock(Metadata.table(context, "change_tables"));
            ChangeFunctions.drop(context, instance);
            Metadata.remove(context, instance);
            capture.instances.remove(context, instance);
            context.setTracked(
                    instance.sourceId(),
                    !capture.instances.of(instance.sourceId()).isEmpty());
        }
        if (capture.instances.isEmpty()) {
            context.query("DELETE FROM cdc.lsn_time_mapping");
        }
    }
}
