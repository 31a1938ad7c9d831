package dev.tailrace.sandbox.cdc;

import static dev.tailrace.sandbox.catalog.Routine.Parameter.optional;
import static dev.tailrace.sandbox.catalog.Routine.Parameter.required;

import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code sys.sp_cdc_enable_db} and {@code sys.sp_cdc_enable_table}. */
final class Enabling {
    private static final int MAX_NAME_LENGTH = 100;
    private static final int LAST_SYSTEM_DATABASE = 4;
    private static final Pattern LISTED_COLUMN = Pattern.compile("\\[(?:[^]]|]])*+]|\"[^\"]*+\"|[^,\\s]+");

    private Enabling() {}

    static void register(Captures captures) {
        captures.procedure("sp_cdc_enable_db", (context, none, results) -> database(context, captures, results));
        captures.procedure(
                "sp_cdc_enable_table",
                (context, arguments, results) ->
                        context.atomically(() -> table(context, captures.owned(context), arguments)),
                required("@source_schema", Types.SYSNAME),
                required("@source_name", Types.SYSNAME),
                optional("@capture_instance", Types.SYSNAME, null),
                optional("@supports_net_changes", Types.BIT, null),
                required("@role_name", Types.SYSNAME),
                optional("@index_name", Types.SYSNAME, null),
                optional("@captured_column_list", Types.STRING, null),
                optional("@filegroup_name", Types.SYSNAME, null),
                optional("@allow_partition_switch", Types.BIT, true));
    }

    private static void database(Context context, Captures captures, Results results) {
        captures.requireEnabler(context);
        if (captures.host.platform() == Platform.EXPRESS) {
            throw new SqlError(
                    22988, "This instance of SQL Server is the Express Edition, which has no Change Data Capture.");
        }
        Database database = context.database();
        if (database.id() <= LAST_SYSTEM_DATABASE) {
            throw new SqlError(
                    22989,
                    "Could not enable Change Data Capture for database '" + database.name()
                            + "'. It is not supported on system databases.");
        }
        if (database.cdcEnabled()) {
            results.info(22905, "Database '" + database.name() + "' is already enabled for Change Data Capture.");
            return;
        }
        if (Sql.value(context, "SELECT SUSER_SNAME(sid) FROM sys.database_principals WHERE name = 'dbo'") == null) {
            throw new SqlError(
                    22830, "Could not update the metadata. The error returned was 15517: cannot execute as dbo.");
        }
        JobProcedures.defineJobsTable(captures);
        context.atomically(() -> {
            Metadata.create(context);
            JobProcedures.defineLocalJobsTable(context, captures);
            context.setCdcEnabled(true);
            return database;
        });
    }

    private static Instance table(Context context, Capture capture, @Nullable Object[] arguments) {
        context.lock(source(context, arguments));
        Table source = source(context, arguments);
        String name = name(capture, source, arguments[2]);
        Optional<Index> key = key(source, arguments[5]);
        List<Integer> keyIds = key.map(Index::columnIds).orElse(List.of());
        List<TableColumn> columns = columns(source, Sql.text(arguments[6]));
        List<Integer> columnIds = columns.stream().map(TableColumn::id).toList();
        boolean netChanges = arguments[3] instanceof Boolean asked ? asked : key.isPresent();
        if (netChanges && key.isEmpty()) {
            throw new SqlError(
                    22939,
                    "@supports_net_changes is 1, but the source table has no primary key and no unique index was specified.");
        }
        if (netChanges && !columnIds.containsAll(keyIds)) {
            throw new SqlError(22932, "Net changes need every column of the index in the list of captured columns.");
        }
        String role = (String) arguments[4];
        if (role != null && !context.database().principals.containsKey(Database.key(role))) {
            context.query("CREATE ROLE " + Sql.quote(role));
        }
        int id = Metadata.createChangeTable(context, name, columns).id();
        var instance = new Instance(
                id, name, source.id(), columnIds, role, key.map(Index::name).orElse(null), keyIds, netChanges);
        LocalDateTime created = Capture.now(context);
        Metadata.add(context, instance, created, arguments[7], !Boolean.FALSE.equals(arguments[8]));
        ChangeFunctions.define(context, instance);
        capture.instances.add(context, instance);
        context.setTracked(source.id(), true);
        context.journal(new Entry.Enabled(instance, created));
        context.journal(new Entry.OnCommit(capture.jobs::create));
        return instance;
    }

    /** The table that a procedure's first two arguments name. */
    static Table source(Context context, @Nullable Object[] arguments) {
        return context.database()
                .table(Sql.text(arguments[0]), Sql.text(arguments[1]))
                .orElseThrow(() -> new SqlError(
                        22931,
                        "Source table '" + arguments[0] + "." + arguments[1]
                                + "' does not exist in the current database."));
    }

    private static String name(Capture capture, Table source, @Nullable Object given) {
        String name = given == null
                ? source.schema() + "_" + source.name()
                : Sql.text(given).stripTrailing();
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
            throw new SqlError(22927, "Capture instance name '" + name + "' must have between 1 and 100 characters.");
        }
        if (capture.instances.named(name).isPresent()) {
            throw new SqlError(
                    22926,
                    "Could not create a capture instance because the name '" + name
                            + "' already exists in the current database.");
        }
        if (capture.instances.of(source.id()).size() == 2) {
            throw new SqlError(
                    22962,
                    "Two capture instances already exist for source table '" + source
                            + "'. A table can have only two.");
        }
        return name;
    }

    private static Optional<Index> key(Table source, @Nullable Object indexName) {
        if (indexName == null) {
            return source.primaryKey();
        }
        return Optional.of(source.indexes().stream()
                .filter(index -> index.name().equalsIgnoreCase(Sql.text(indexName)) && index.unique())
                .filter(index -> index.columnIds().stream()
                        .noneMatch(
                                id -> source.columns().get(source.position(id)).nullable()))
                .findFirst()
                .orElseThrow(() -> new SqlError(
                        22838,
                        "'" + indexName + "' is not a unique index on columns of '" + source
                                + "' that are all NOT NULL.")));
    }

    private static List<TableColumn> columns(Table source, String list) {
        if (list.isBlank()) {
            return source.columns();
        }
        return LISTED_COLUMN
                .matcher(list)
                .results()
                .map(listed -> Name.parse(listed.group()).last())
                .map(name -> source.column(name)
                        .orElseThrow(() -> new SqlError(
                                22853,
                                "The captured column list names '" + name + "', which is not a column of '" + source
                                        + "'.")))
                .sorted(Comparator.comparingInt(TableColumn::id))
                .toList();
    }
}
