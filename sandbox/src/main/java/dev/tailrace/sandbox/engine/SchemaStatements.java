package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.StoredRoutine;
import dev.tailrace.sandbox.query.Compiler;
import dev.tailrace.sandbox.tsql.Expression;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.tsql.Parser;
import dev.tailrace.sandbox.types.Errors;
import java.util.Map;

/** The statements on schemas, alias types and routines. */
record SchemaStatements(Parser in) {
    Step parse() {
        boolean first = in.mark() == 0;
        if (in.accept("create", "schema")) {
            return createSchema(first);
        } else if (in.accept("create", "type")) {
            return createType();
        } else if (!in.accept("drop")) {
            throw Errors.unsupported(in.next().text() + " " + in.next().text());
        }
        String kind = in.next().key();
        boolean ifExists = in.accept("if", "exists");
        Name name = in.name();
        return Step.ddl(context -> {
            context.requireOwner();
            Database database = context.database();
            boolean found = switch (kind) {
                case "schema" -> dropSchema(context, name.last());
                case "type" -> remove(context, database.types, Database.key(name.schemaOrDefault(), name.last()));
                default -> {
                    var routine = database.object(name.schemaOrDefault(), name.last())
                            .filter(StoredRoutine.class::isInstance);
                    routine.ifPresent(context::remove);
                    yield routine.isPresent();
                }
            };
            if (!found && !ifExists) {
                throw Errors.notFound(3701, kind, name);
            }
        });
    }

    private Step createSchema(boolean first) {
        String name = in.identifier();
        if (in.accept("authorization")) {
            in.identifier();
        }
        if (!first) {
            throw new SqlError(111, 15, "'CREATE SCHEMA' must be the first statement in a query batch.");
        }
        return Step.ddl(context -> {
            Map<String, Database.Schema> schemas = context.database().schemas;
            int id = schemas.values().stream()
                            .mapToInt(Database.Schema::id)
                            .max()
                            .orElseThrow()
                    + 1;
            add(context, schemas, Database.key(name), name, new Database.Schema(id, name));
        });
    }

    private static boolean dropSchema(SessionContext context, String name) {
        if (context.database().objects.values().stream()
                .anyMatch(object -> object.schema().equalsIgnoreCase(name))) {
            throw new SqlError(3729, "Cannot drop schema '" + name + "' because it is being referenced by an object.");
        }
        return remove(context, context.database().schemas, Database.key(name));
    }

    private Step createType() {
        Name name = in.name();
        in.expect("from");
        Expression.TypeName base = in.typeName();
        boolean nullable = in.accept("null") || !in.accept("not", "null");
        return Step.ddl(context -> {
            Map<String, Database.AliasType> types = context.database().types;
            int id = types.values().stream()
                            .mapToInt(Database.AliasType::id)
                            .max()
                            .orElse(256)
                    + 1;
            String schema = context.schema(name.schemaOrDefault());
            var type =
                    new Database.AliasType(id, schema, name.last(), new Compiler(context.session).type(base), nullable);
            add(context, types, Database.key(schema, name.last()), name.last(), type);
        });
    }

    private static <V> void add(SessionContext context, Map<String, V> map, String key, String name, V value) {
        if (!context.access().hasOnSchema("ALTER", "")) {
            throw Errors.notAllowed();
        }
        if (map.containsKey(key)) {
            throw Errors.exists(name);
        }
        context.change(map, key, value);
    }

    static boolean remove(SessionContext context, Map<String, ?> map, String key) {
        boolean found = map.containsKey(key);
        context.change(map, key, null);
        return found;
    }
}
