package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Database.AliasType;
import dev.tailrace.sandbox.catalog.Index;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.SchemaObject;
import dev.tailrace.sandbox.catalog.StoredRoutine;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.catalog.TableColumn;
import dev.tailrace.sandbox.types.Temporals;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views in {@code sys}, each with those of its columns that mean something here. */
record CatalogViews(Engine engine) {
    private static final String OBJECT =
            "name sysname, object_id int, schema_id int, parent_object_id int, type char(2),"
                    + " create_date datetime, modify_date datetime, is_ms_shipped bit";
    private static final List<AliasType> BUILT_IN = Stream.concat(
                    Stream.of(Kind.values()).map(CatalogViews::builtIn),
                    Stream.of(new AliasType(TypeFacts.SYSNAME_ID, "sys", "sysname", Types.SYSNAME, false)))
            .toList();

    static void register(Engine engine) {
        CatalogViews views = new CatalogViews(engine);
        views.server();
        views.objects();
        views.indexes();
    }

    private void server() {
        view(
                "databases",
                """
                name sysname, database_id int, create_date datetime, compatibility_level tinyint, collation_name sysname,
                is_read_only bit, state tinyint, state_desc nvarchar(60), snapshot_isolation_state tinyint,
                is_read_committed_snapshot_on bit, is_cdc_enabled bit, log_reuse_wait_desc nvarchar(60)""",
                c -> engine.databases().stream()
                        .map(d -> row(
                                d.name(),
                                d.id(),
                                Temporals.toDatetime(d.created()),
                                engine.version() == 2019 ? 150 : 160,
                                d.collation(),
                                false,
                                0,
                                "ONLINE",
                                d.flags.containsKey("allow_snapshot_isolation") ? 1 : 0,
                                d.flags.containsKey("read_committed_snapshot"),
                                d.cdcEnabled(),
                                engine.extensions.stream().anyMatch(each -> each.holdsLog(d))
                                        ? "REPLICATION"
                                        : "NOTHING")));
        view(
                "database_recovery_status",
                "database_id int, database_guid uniqueidentifier, recovery_fork_guid uniqueidentifier",
                c -> engine.databases().stream().map(d -> row(d.id(), d.guid(), d.recoveryFork())));
        view(
                "dm_exec_sessions",
                """
                session_id smallint, program_name nvarchar(128), login_name nvarchar(128), is_user_process bit,
                database_id smallint, open_transaction_count int""",
                c -> engine.sessions.values().stream()
                        .filter(s -> s.equals(c.session) || c.session.hasOnServer("VIEW SERVER STATE"))
                        .map(s -> row(
                                s.id(), s.application, s.login, true, s.home().id(), s.transactions.count())));
        view(
                "server_principals",
                "name sysname, type char(1)",
                c -> engine.logins.values().stream()
                        .filter(login -> c.access().sysadmin() || login.name().equals(c.session.login))
                        .map(login -> row(login.name(), "S")));
        view(
                "database_principals",
                "name sysname, principal_id int, type char(1), sid varbinary(85)",
                c -> c.database().principals.values().stream()
                        .map(p -> row(
                                p.name(),
                                p.id(),
                                p.role() ? "R" : "S",
                                p.login().isEmpty() ? null : Administration.sid(p.login()))));
    }

    private void objects() {
        view(
                "schemas",
                "name sysname, schema_id int",
                c -> c.database().schemas.values().stream().map(schema -> row(schema.name(), schema.id())));
        view("objects", OBJECT, c -> visible(c).map(object -> object(c.database(), object)));
        view("tables", OBJECT + ", is_tracked_by_cdc bit", c -> tables(c).map(table -> object(c.database(), table)));
        view(
                "columns",
                """
                object_id int, name sysname, column_id int, system_type_id tinyint, user_type_id int, max_length smallint,
                precision tinyint, scale tinyint, collation_name sysname, is_nullable bit, is_identity bit, is_computed bit,
                is_sparse bit, is_column_set bit, is_hidden bit, is_masked bit""",
                c -> tables(c)
                        .flatMap(table -> table.columns().stream().map(column -> {
                            SqlType type = column.type();
                            return row(
                                    table.id(),
                                    column.name(),
                                    column.id(),
                                    TypeFacts.systemId(type.kind()),
                                    userType(c.database(), column),
                                    TypeFacts.maxLength(type),
                                    TypeFacts.precision(type),
                                    TypeFacts.scale(type),
                                    type.collation(),
                                    column.nullable(),
                                    column.identity() != null,
                                    column.computed(),
                                    column.sparse(),
                                    false,
                                    false,
                                    column.mask() != null);
                        })));
        view(
                "types",
                """
                name sysname, system_type_id tinyint, user_type_id int, schema_id int, max_length smallint, precision tinyint,
                scale tinyint, is_nullable bit, is_user_defined bit, is_assembly_type bit""",
                c -> types(c.database()).map(type -> {
                    int system = TypeFacts.systemId(type.base().kind());
                    return row(
                            type.name(),
                            system,
                            type.id(),
                            schemaId(c.database(), type.schema()),
                            TypeFacts.maxLength(type.base()),
                            TypeFacts.precision(type.base()),
                            TypeFacts.scale(type.base()),
                            type.nullable(),
                            type.id() > TypeFacts.SYSNAME_ID,
                            system == 240);
                }));
    }

    private void indexes() {
        view(
                "indexes",
                """
                object_id int, name sysname, index_id int, type tinyint, type_desc nvarchar(60), is_unique bit,
                is_primary_key bit, is_unique_constraint bit, is_disabled bit, has_filter bit""",
                c -> tables(c)
                        .flatMap(table -> withHeap(table)
                                .map(index -> row(
                                        table.id(),
                                        index.id() == 0 ? null : index.name(),
                                        index.id(),
                                        Math.min(index.id(), 2),
                                        List.of("HEAP", "CLUSTERED", "NONCLUSTERED")
                                                .get(Math.min(index.id(), 2)),
                                        index.unique(),
                                        index.primary(),
                                        index.kind() == Index.Kind.UNIQUE_CONSTRAINT,
                                        false,
                                        false))));
        view(
                "index_columns",
                """
                object_id int, index_id int, index_column_id int, column_id int, key_ordinal tinyint, is_descending_key bit,
                is_included_column bit""",
                c -> tables(c)
                        .flatMap(table -> table.indexes().stream()
                                .flatMap(index -> index.columnIds().stream().map(id -> {
                                    int ordinal = index.columnIds().indexOf(id) + 1;
                                    return row(
                                            table.id(),
                                            index.id(),
                                            ordinal,
                                            id,
                                            ordinal,
                                            index.descending().contains(id),
                                            false);
                                }))));
        view(
                "dm_db_partition_stats",
                "object_id int, index_id int, row_count bigint, used_page_count bigint",
                c -> tables(c)
                        .flatMap(table -> withHeap(table)
                                .map(index ->
                                        row(table.id(), index.id(), table.rows().estimate(), null))));
        view(
                "partitions",
                "object_id int, index_id int, partition_number int, rows bigint",
                c -> tables(c)
                        .flatMap(table -> withHeap(table)
                                .map(index -> row(
                                        table.id(), index.id(), 1, table.rows().estimate()))));
    }

    private static Stream<Index> withHeap(Table table) {
        Index heap = new Index(0, "", Index.Kind.PLAIN, List.of(), List.of());
        return Stream.concat(
                Stream.of(heap).filter(same -> table.indexes().stream().noneMatch(Index::clustered)),
                table.indexes().stream());
    }

    private static Stream<SchemaObject> visible(SessionContext context) {
        return context.database().objects.values().stream()
                .filter(context.access()::sees)
                .sorted(Comparator.comparingInt(SchemaObject::id));
    }

    private static Stream<Table> tables(SessionContext context) {
        return visible(context).filter(Table.class::isInstance).map(Table.class::cast);
    }

    private static Object[] object(Database database, SchemaObject object) {
        return row(
                object.name(),
                object.id(),
                schemaId(database, object.schema()),
                0,
                typeCode(object),
                Temporals.toDatetime(object.created()),
                Temporals.toDatetime(object.modified()),
                database.cdcEnabled() && object.schema().equals(Database.CDC),
                database.tracked(object.id()));
    }

    static String typeCode(SchemaObject object) {
        if (!(object instanceof StoredRoutine stored)) {
            return "U ";
        }
        return stored.routine() instanceof Routine.TableFunction function
                ? (function.parameters().isEmpty() ? "V " : "IF")
                : stored.routine() instanceof Routine.Procedure ? "P " : "FN";
    }

    private static int schemaId(Database database, String name) {
        Database.Schema schema = database.schemas.get(Database.key(name));
        return schema == null ? 0 : schema.id();
    }

    static Stream<AliasType> types(Database database) {
        return Stream.concat(BUILT_IN.stream(), database.types.values().stream());
    }

    private static AliasType builtIn(Kind kind) {
        SqlType plain = SqlType.of(kind);
        SqlType widest = Types.is(plain, Kind.DECIMAL, Kind.NUMERIC)
                ? Types.numeric(kind, 38, 38)
                : Types.declare(kind.name(), List.of(), Types.longest(plain)).orElseThrow();
        return new AliasType(TypeFacts.userId(kind), "sys", Types.name(kind), widest, kind != Kind.TIMESTAMP);
    }

    private static int userType(Database database, TableColumn column) {
        int base = TypeFacts.userId(column.type().kind());
        return column.alias() == null
                ? base
                : types(database)
                        .filter(type -> type.name().equals(column.alias()))
                        .findFirst()
                        .map(AliasType::id)
                        .orElse(base);
    }

    private static Object[] row(@Nullable Object... values) {
        return values;
    }

    private void view(String name, String columns, Function<SessionContext, Stream<Object[]>> rows) {
        engine.register(
                "sys",
                name,
                new Routine.TableFunction(
                        List.of(),
                        Columns.of(columns),
                        (context, none) -> rows.apply((SessionContext) context).toList()));
    }
}
