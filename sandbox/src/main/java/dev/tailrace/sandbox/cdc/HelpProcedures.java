package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.optional;
import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import dev.tailrace.sandbox.types.Types.Family;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that describe capture instances to those who may read them. */
final class HelpProcedures {
    private static final String INSTANCES = """
            source_schema sysname, source_table sysname, capture_instance sysname, object_id int, source_object_id int,
            start_lsn binary(10), end_lsn binary(10), supports_net_changes bit, has_drop_pending bit, role_name sysname,
            index_name sysname, filegroup_name sysname, create_date datetime, index_column_list nvarchar(max),
            captured_column_list nvarchar(max)""";
    private static final String COLUMNS = """
            source_schema sysname, source_table sysname, capture_instance sysname, column_name sysname, column_id int,
            column_ordinal int, data_type sysname, character_maximum_length int, numeric_precision tinyint,
            numeric_precision_radix smallint, numeric_scale int, datetime_precision smallint""";
    private static final String HISTORY = """
            source_schema sysname, source_table sysname, capture_instance sysname, required_column_update bit,
            ddl_command nvarchar(max), ddl_lsn binary(10), ddl_time datetime""";

    private final Captures captures;

    private HelpProcedures(Captures captures) {
        this.captures = captures;
    }

    static void register(Captures captures) {
        var help = new HelpProcedures(captures);
        captures.procedure(
                "sp_cdc_help_change_data_capture",
                help::instances,
                optional("@source_schema", Types.SYSNAME, null),
                optional("@source_name", Types.SYSNAME, null));
        captures.procedure("sp_cdc_get_captured_columns", help::columns, required("@capture_instance", Types.SYSNAME));
        captures.procedure("sp_cdc_get_ddl_history", help::history, required("@capture_instance", Types.SYSNAME));
    }

    private void instances(Context context, @Nullable Object[] arguments, Results results) {
        Instances instances = captures.enabled(context).instances;
        boolean all = arguments[0] == null && arguments[1] == null;
        List<Instance> listed = (all
                        ? instances.all()
                        : instances.of(Enabling.source(context, arguments).id()))
                .stream()
                        .filter(instance -> instance.readable(context))
                        .sorted(Comparator.comparing(Instance::name, String.CASE_INSENSITIVE_ORDER))
                        .toList();
        if (!all && listed.isEmpty()) {
            throw Instances.missing();
        }
        var rows = new ArrayList<Object[]>();
        String keys = null;
        for (Instance instance : listed) {
            // As in SQL Server, a table without a key repeats the list of the row before.
            keys = instance.indexName() == null ? keys : names(context, instance, "index_columns", "index_ordinal");
            for (Object[] stored : Sql.run(
                    context,
                    """
                    SELECT object_id, source_object_id, start_lsn, end_lsn, supports_net_changes, has_drop_pending,
                        role_name, index_name, filegroup_name, create_date, @p2, @p3
                    FROM cdc.change_tables WHERE object_id = @p1""",
                    instance.id(),
                    keys,
                    names(context, instance, "captured_columns", "column_ordinal"))) {
                rows.add(named(context, instance, stored));
            }
        }
        Sql.send(results, Columns.of(INSTANCES), rows);
    }

    private void columns(Context context, @Nullable Object[] arguments, Results results) {
        Instance instance = captures.enabled(context).instances.require(context, arguments[0]);
        var rows = new ArrayList<Object[]>();
        for (int id : instance.columnIds()) {
            TableColumn column = instance.changes(context).columns().get(Instance.LEADING_COLUMNS + rows.size());
            SqlType type = column.type();
            Family family = Types.family(type);
            boolean number = Types.number(type) && type.kind() != SqlType.Kind.BIT;
            rows.add(named(
                    context,
                    instance,
                    Sql.row(
                            column.name(),
                            id,
                            rows.size() + 1,
                            Types.name(type.kind()),
                            family == Family.TEXT || family == Family.BINARY
                                    ? (Object) (Types.large(type) ? SqlType.MAX : type.length())
                                    : null,
                            number ? TypeFacts.precision(type) : null,
                            number ? (Object) (family == Family.APPROXIMATE ? 2 : 10) : null,
                            number && family != Family.APPROXIMATE ? TypeFacts.scale(type) : null,
                            family == Family.TEMPORAL ? TypeFacts.scale(type) : null)));
        }
        Sql.send(results, Columns.of(COLUMNS), rows);
    }

    private void history(Context context, @Nullable Object[] arguments, Results results) {
        Instance instance = captures.enabled(context).instances.require(context, arguments[0]);
        List<Object[]> stored = Sql.run(context, """
                SELECT required_column_update, ddl_command, ddl_lsn, ddl_time
                FROM cdc.ddl_history WHERE object_id = @p1 ORDER BY ddl_lsn""", instance.id());
        Sql.send(
                results,
                Columns.of(HISTORY),
                stored.stream().map(row -> named(context, instance, row)).toList());
    }

    private static String names(Context context, Instance instance, String table, String order) {
        return Sql.run(
                        context,
                        "SELECT column_name FROM cdc." + table + " WHERE object_id = @p1 ORDER BY " + order,
                        instance.id())
                .stream()
                .map(row -> Sql.quote((String) row[0]))
                .collect(Collectors.joining(", "));
    }

    private static Object[] named(Context context, Instance instance, Object[] rest) {
        Table source = instance.source(context);
        return Stream.concat(Stream.of(source.schema(), source.name(), instance.name()), Stream.of(rest))
                .toArray();
    }
}
