package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of the {@code cdc} schema. */
final class Metadata {
    private static final List<String> BY_INSTANCE =
            List.of("change_tables", "captured_columns", "index_columns", "ddl_history");
    private static final String TABLES = """
            CREATE TABLE cdc.change_tables (
                object_id int NOT NULL, version int, source_object_id int, capture_instance sysname NOT NULL,
                start_lsn binary(10), end_lsn binary(10), supports_net_changes bit, has_drop_pending bit,
                role_name sysname NULL, index_name sysname NULL, filegroup_name sysname NULL, create_date datetime,
                partition_switch bit NOT NULL,
                CONSTRAINT change_tables_clustered_idx PRIMARY KEY (object_id));
            CREATE TABLE cdc.captured_columns (
                object_id int NOT NULL, column_name sysname NOT NULL, column_id int, column_type sysname NOT NULL,
                column_ordinal int NOT NULL, is_computed bit, masking_function nvarchar(4000),
                CONSTRAINT captured_columns_clustered_idx PRIMARY KEY (object_id, column_ordinal));
            CREATE TABLE cdc.index_columns (
                object_id int NOT NULL, column_name sysname NOT NULL, index_ordinal tinyint NOT NULL,
                column_id int NOT NULL,
                CONSTRAINT index_columns_clustered_idx PRIMARY KEY (object_id, index_ordinal, column_id));
            CREATE TABLE cdc.ddl_history (
                source_object_id int, object_id int NOT NULL, required_column_update bit, ddl_command nvarchar(max),
                ddl_lsn binary(10) NOT NULL, ddl_time datetime);
            CREATE CLUSTERED INDEX ddl_history_clustered_idx ON cdc.ddl_history (object_id, ddl_lsn);
            CREATE TABLE cdc.lsn_time_mapping (
                start_lsn binary(10) NOT NULL, tran_begin_time datetime, tran_end_time datetime, tran_id varbinary(10),
                tran_begin_lsn binary(10),
                CONSTRAINT lsn_time_mapping_clustered_idx PRIMARY KEY (start_lsn));
            CREATE INDEX lsn_time_mapping_nonunique_idx ON cdc.lsn_time_mapping (tran_end_time);
            GRANT SELECT ON cdc.lsn_time_mapping TO public;""";

    private Metadata() {}

    static void create(Context context) {
        context.query("CREATE SCHEMA cdc");
        context.query(TABLES);
    }

    static void drop(Context context) {
        BY_INSTANCE.forEach(table -> context.query("DROP TABLE cdc." + table));
        context.query("DROP VIEW IF EXISTS cdc.cdc_jobs; DROP TABLE cdc.lsn_time_mapping; DROP SCHEMA cdc");
    }

    static Table table(Context context, String name) {
        return context.database().table("cdc", name).orElseThrow(() -> Errors.noObject("cdc." + name));
    }

    static Table createChangeTable(Context context, String instanceName, List<TableColumn> columns) {
        String name = Instance.changeTable(instanceName);
        context.query("""
                CREATE TABLE %s (
                    [__$start_lsn] binary(10) NOT NULL, [__$end_lsn] binary(10), [__$seqval] binary(10) NOT NULL,
                    [__$operation] int NOT NULL, [__$update_mask] varbinary(128), %s, [__$command_id] int);
                CREATE UNIQUE CLUSTERED INDEX %s ON %1$s ([__$start_lsn], [__$command_id], [__$seqval], [__$operation])""".formatted(
                        name,
                        columns.stream().map(Metadata::declare).collect(Collectors.joining(", ")),
                        Sql.quote(instanceName + "_CT_clustered_idx")));
        return table(context, instanceName + "_CT");
    }

    /** Its start LSN stays NULL until the transaction commits. */
    static void add(
            Context context,
            Instance instance,
            LocalDateTime created,
            @Nullable Object filegroup,
            boolean partitionSwitch) {
        Table source = instance.source(context);
        long id = instance.id();
        context.insert(
                table(context, "change_tables"),
                List.<Object[]>of(Sql.row(
                        id,
                        0L,
                        (long) source.id(),
                        instance.name(),
                        null,
                        null,
                        instance.netChanges(),
                        null,
                        instance.role(),
                        instance.indexName(),
                        filegroup,
                        created,
                        partitionSwitch)));
        var captured = new ArrayList<Object[]>();
        for (int columnId : instance.columnIds()) {
            TableColumn column = source.columns().get(source.position(columnId));
            captured.add(Sql.row(
                    id,
                    column.name(),
                    (long) columnId,
                    Types.name(column.type().kind()),
                    captured.size() + 1L,
                    column.computed(),
                    column.mask()));
        }
        context.insert(table(context, "captured_columns"), captured);
        var keys = new ArrayList<Object[]>();
        for (int columnId : instance.keyColumnIds()) {
            keys.add(Sql.row(
                    id, source.columns().get(source.position(columnId)).name(), keys.size() + 1L, (long) columnId));
        }
        context.insert(table(context, "index_columns"), keys);
    }

    static void remove(Context context, Instance instance) {
        context.query("DROP TABLE IF EXISTS " + instance.changeTable());
        BY_INSTANCE.forEach(
                table -> Sql.run(context, "DELETE FROM cdc." + table + " WHERE object_id = @p1", instance.id()));
    }

    /** Converts the rows already captured, and fails if one does not fit. */
    static void retype(Context context, Instance instance, TableColumn column) {
        context.query("ALTER TABLE " + instance.changeTable() + " ALTER COLUMN " + declare(column.masked(null)));
        Sql.run(
                context,
                "UPDATE cdc.captured_columns SET column_type = @p1 WHERE object_id = @p2 AND column_id = @p3",
                Types.name(column.type().kind()),
                instance.id(),
                column.id());
    }

    /** The instance's low-water mark. */
    static @Nullable Object start(Context context, Instance instance) {
        return Sql.value(context, "SELECT start_lsn FROM cdc.change_tables WHERE object_id = @p1", instance.id());
    }

    static void setStart(Context context, Instance instance, Object lsn) {
        Sql.run(context, "UPDATE cdc.change_tables SET start_lsn = @p1 WHERE object_id = @p2", lsn, instance.id());
    }

    /** A column of the mapping's last row. */
    static @Nullable Object newest(Context context, String column) {
        return Sql.value(context, "SELECT TOP 1 " + column + " FROM cdc.lsn_time_mapping ORDER BY start_lsn DESC");
    }

    private static String declare(TableColumn column) {
        SqlType type = column.type();
        return Sql.quote(column.name()) + " "
                + (type.kind() == SqlType.Kind.TIMESTAMP ? "binary(8)" : Types.spell(type))
                + (type.collation() == null || type.kind() == SqlType.Kind.XML ? "" : " COLLATE " + type.collation())
                + (column.mask() == null
                        ? ""
                        : " MASKED WITH (FUNCTION = '" + column.mask().replace("'", "''") + "')")
                + " NULL";
    }
}
