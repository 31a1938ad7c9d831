package dev.tailrace.sandbox.engine;

import static dev.tailrace.sandbox.types.Types.INT;
import static dev.tailrace.sandbox.types.Types.SYSNAME;

import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Access;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.SchemaObject;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.TypeFacts;
import dev.tailrace.sandbox.types.Types;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The built-in functions that look things up in the catalog. They give NULL for what the caller may not see. */
record CatalogFunctions(Engine engine) {
    private static final SqlType TEXT = Types.nvarchar(4000);

    static void register(Engine engine) {
        CatalogFunctions functions = new CatalogFunctions(engine);
        functions.names();
        functions.permissions();
    }

    private void names() {
        define(
                "db_name",
                SYSNAME,
                0,
                (c, a) -> in(c, a, 0).map(there -> there.database().name()),
                INT);
        define(
                "db_id",
                INT,
                0,
                (c, a) -> (a.length == 0 ? Optional.of(c.database()) : database(a[0])).map(Database::id),
                TEXT);
        define("object_name", SYSNAME, 1, (c, a) -> byId(c, a).map(SchemaObject::name), INT, INT);
        define("object_schema_name", SYSNAME, 1, (c, a) -> byId(c, a).map(SchemaObject::schema), INT, INT);
        define(
                "object_id",
                INT,
                1,
                (c, a) -> byName(c, a[0])
                        .filter(object -> a.length == 1
                                || CatalogViews.typeCode(object).strip().equalsIgnoreCase(text(a[1])))
                        .map(SchemaObject::id),
                TEXT,
                TEXT);
        define(
                "col_length",
                Types.SMALLINT,
                2,
                (c, a) -> byName(c, a[0])
                        .flatMap(object -> object instanceof Table table ? table.column(text(a[1])) : Optional.empty())
                        .map(column -> TypeFacts.maxLength(column.type())),
                TEXT,
                TEXT);
        define(
                "schema_id",
                INT,
                1,
                (c, a) -> Optional.ofNullable(c.database().schemas.get(Database.key(text(a[0]))))
                        .map(Database.Schema::id),
                TEXT);
        define(
                "schema_name",
                SYSNAME,
                1,
                (c, a) -> c.database().schemas.values().stream()
                        .filter(schema -> Objects.equals((long) schema.id(), a[0]))
                        .findFirst()
                        .map(Database.Schema::name),
                INT);
        define(
                "type_name",
                SYSNAME,
                1,
                (c, a) -> CatalogViews.types(c.database())
                        .filter(type -> Objects.equals((long) type.id(), a[0]))
                        .findFirst()
                        .map(Database.AliasType::name),
                INT);
        define(
                "databasepropertyex",
                Types.VARIANT,
                2,
                (c, a) -> database(a[0]).map(database -> switch (text(a[1]).toLowerCase(Locale.ROOT)) {
                    case "collation" -> new TypedValue(SYSNAME, database.collation());
                    case "serviceobjective" ->
                        engine.platform() == Platform.AZURE_SQL
                                ? new TypedValue(
                                        SYSNAME, database.properties.getOrDefault("service_objective", "GP_Gen5_2"))
                                : null;
                    case "status" -> new TypedValue(SYSNAME, "ONLINE");
                    case "updateability" -> new TypedValue(SYSNAME, "READ_WRITE");
                    default -> throw Errors.unsupported("The database property " + a[1]);
                }),
                TEXT,
                TEXT);
    }

    private void permissions() {
        for (String name : List.of("is_member", "is_rolemember")) {
            define(
                    name,
                    INT,
                    1,
                    (c, a) -> principal(c, a[0]).map(role -> flag(c.access().member(role.name()))),
                    TEXT);
        }
        define("database_principal_id", INT, 1, (c, a) -> principal(c, a[0]).map(Database.Principal::id), TEXT);
        define(
                "suser_id",
                INT,
                1,
                (c, a) -> Optional.ofNullable(engine.logins.get(Database.key(text(a[0]))))
                        .map(login -> login.name().hashCode() & Integer.MAX_VALUE),
                TEXT);
        define(
                "is_srvrolemember",
                INT,
                1,
                (c, a) -> Optional.of(flag(c.session.sysadmin() || text(a[0]).equalsIgnoreCase("public"))),
                TEXT);
        define(
                "has_perms_by_name",
                INT,
                3,
                (c, a) -> {
                    String permission = text(a[2]).toUpperCase(Locale.ROOT);
                    Access access = c.access();
                    return switch (text(a[1]).toUpperCase(Locale.ROOT)) {
                        case "OBJECT" ->
                            Optional.ofNullable(a[0])
                                    .map(name -> flag(byName(c, name)
                                            .filter(object -> access.has(permission, object))
                                            .isPresent()));
                        case "SCHEMA" ->
                            Optional.of(flag(access.hasOnSchema(
                                    permission, Name.parse(text(a[0])).last())));
                        case "DATABASE" ->
                            (a[0] == null
                                            ? Optional.of(c.database())
                                            : database(Name.parse(text(a[0])).last()))
                                    .map(database -> flag(
                                            c.session.context(database).access().has(permission)));
                        case "", "SERVER" -> Optional.of(flag(c.session.hasOnServer(permission)));
                        default -> throw Errors.unsupported("The securable class " + a[1]);
                    };
                },
                TEXT,
                TEXT,
                TEXT,
                TEXT,
                TEXT);
    }

    private static Optional<Database.Principal> principal(SessionContext context, Object name) {
        return Optional.ofNullable(context.database().principals.get(Database.key(text(name))));
    }

    private Optional<Database> database(Object name) {
        return engine.databases.find(text(name));
    }

    /** The database whose id is an argument, or the current one if that argument was left out. */
    private Optional<SessionContext> in(SessionContext context, Object[] arguments, int index) {
        return arguments.length <= index
                ? Optional.of(context)
                : engine.databases().stream()
                        .filter(database -> Objects.equals((long) database.id(), arguments[index]))
                        .findFirst()
                        .map(context.session::context);
    }

    private Optional<SchemaObject> byId(SessionContext context, Object[] arguments) {
        return in(context, arguments, 1)
                .flatMap(there -> Optional.ofNullable((Long) arguments[0])
                        .map(id -> there.database().objects.get(id.intValue()))
                        .filter(there.access()::sees));
    }

    private Optional<SchemaObject> byName(SessionContext context, Object text) {
        Name name = Name.parse(text(text));
        return (name.database().isEmpty()
                        ? Optional.of(context)
                        : database(name.database()).map(context.session::context))
                .flatMap(there -> there.database()
                        .object(name.schemaOrDefault(), name.last())
                        .filter(there.access()::sees));
    }

    private static String text(Object value) {
        return Objects.toString(value, "");
    }

    private static int flag(boolean value) {
        return value ? 1 : 0;
    }

    private void define(
            String name,
            SqlType returns,
            int least,
            BiFunction<SessionContext, Object[], Optional<?>> body,
            SqlType... parameters) {
        for (int count = least; count <= parameters.length; count++) {
            engine.register(
                    "",
                    name + "/" + count,
                    new Routine.ScalarFunction(
                            Stream.of(parameters).limit(count).toList(),
                            returns,
                            (context, arguments) -> body.apply((SessionContext) context, arguments)
                                    .orElse(null)));
        }
    }
}
