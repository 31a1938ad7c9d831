package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.Column;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An instance's {@code cdc.fn_cdc_get_all_changes_*} and {@code cdc.fn_cdc_get_net_changes_*}. */
final class ChangeFunctions {
    private static final String ALL = "fn_cdc_get_all_changes_";
    private static final String NET = "fn_cdc_get_net_changes_";
    private static final String WITH_OLD = "all update old";

    private ChangeFunctions() {}

    static void define(Context context, Instance instance) {
        List<TableColumn> stored = instance.changes(context).columns();
        List<Column> all = stored.subList(0, stored.size() - 1).stream()
                .filter(column -> !column.name().equals("__$end_lsn"))
                .map(column -> new Column(column.name(), column.type()))
                .toList();
        String select = all.stream()
                        .map(column -> Sql.quote(column.name()))
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + instance.changeTable()))
                + " WHERE [__$start_lsn] >= @p1 AND [__$start_lsn] <= @p2 AND [__$operation] <> @p3"
                + " ORDER BY [__$start_lsn], [__$command_id], [__$seqval], [__$operation]";
        define(context, ALL + instance.name(), all, (caller, arguments) -> {
            String option = check(caller, instance, ALL, arguments, List.of("all", WITH_OLD));
            return Sql.run(
                    caller, select, arguments[0], arguments[1], option.equals(WITH_OLD) ? 0 : ChangeRows.BEFORE_UPDATE);
        });
        if (instance.netChanges()) {
            List<Column> net = all.stream()
                    .filter(column -> !column.name().equals("__$seqval"))
                    .toList();
            define(context, NET + instance.name(), net, (caller, arguments) -> {
                String option = check(caller, instance, NET, arguments, NetChanges.OPTIONS);
                return NetChanges.of(
                        instance,
                        all,
                        Sql.run(caller, select, arguments[0], arguments[1], ChangeRows.BEFORE_UPDATE),
                        option);
            });
        }
    }

    static void drop(Context context, Instance instance) {
        for (String prefix : instance.netChanges() ? List.of(ALL, NET) : List.of(ALL)) {
            context.query("DROP FUNCTION cdc." + Sql.quote(prefix + instance.name()));
        }
    }

    private static void define(Context context, String name, List<Column> columns, Routine.TableBody body) {
        context.define(
                "cdc", name, new Routine.TableFunction(List.of(Sql.LSN, Sql.LSN, Types.nvarchar(30)), columns, body));
    }

    /** Returns the option. SQL Server gives one misleading error for every bad argument. */
    private static String check(
            Context context, Instance instance, String prefix, @Nullable Object[] arguments, List<String> options) {
        if (!instance.readable(context)) {
            throw new SqlError(
                    229,
                    14,
                    "The SELECT permission was denied on the object '" + prefix + instance.name() + "', database '"
                            + context.database().name() + "', schema 'cdc'.");
        }
        if (!context.access().has("UNMASK")
                && instance.changes(context).columns().stream().anyMatch(column -> column.mask() != null)) {
            throw Errors.unsupported("Reading masked changes without the UNMASK permission");
        }
        String option = Sql.text(arguments[2]).strip().toLowerCase(Locale.ROOT);
        if (!options.contains(option)
                || !Lsn.atMost(Metadata.start(context, instance), arguments[0])
                || !Lsn.atMost(arguments[0], arguments[1])
                || !Lsn.atMost(arguments[1], LsnFunctions.max(context))) {
            throw new SqlError(
                    313,
                    "An insufficient number of arguments were supplied for the procedure or function cdc." + prefix
                            + " ... .");
        }
        return option;
    }
}
