package dev.tailrace.sandbox.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.sandbox.api.SqlType;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The catalog of one database. Anyone may read it; only the engine writes to its maps, whose text keys are made by
 * {@link #key}. A restore makes a new instance with the same id.
 */
public final class Database {
    public static final String CDC = "cdc";

    /** The flag of a database that only its owners may enter. */
    public static final String RESTRICTED = "restricted_user";

    public record Schema(int id, String name) {}

    public record AliasType(int id, String schema, String name, SqlType base, boolean nullable) {}

    /** A user, or a role if it has no login. */
    public record Principal(int id, String name, boolean role, String login) {}

    public record Membership(String role, String member) {}

    /** The securable is an object's id, a schema's key, or the empty string for the database. */
    public record Permission(String grantee, String name, Object securable) {}

    public final Map<String, Schema> schemas = new ConcurrentHashMap<>();
    public final Map<Integer, SchemaObject> objects = new ConcurrentHashMap<>();
    public final Map<String, Integer> objectIds = new ConcurrentHashMap<>();
    public final Map<String, AliasType> types = new ConcurrentHashMap<>();
    public final Map<String, Principal> principals = new ConcurrentHashMap<>();
    public final Map<Membership, Boolean> memberships = new ConcurrentHashMap<>();
    /** True for a grant, false for a denial. */
    public final Map<Permission, Boolean> permissions = new ConcurrentHashMap<>();
    /** The options that are on, by lower-case name, and the ids of the tables that are tracked. */
    public final Map<Object, Boolean> flags = new ConcurrentHashMap<>();

    /** The options that have a value, by lower-case name. */
    public final Map<String, String> properties = new ConcurrentHashMap<>();

    private final int id;
    private final String name;
    private final String collation;
    private final LocalDateTime created;
    private final UUID guid;
    private final UUID recoveryFork = UUID.randomUUID();
    private final ReentrantLock commitLock = new ReentrantLock();

    public Database(int id, String name, String collation, LocalDateTime created, UUID guid) {
        this.id = id;
        this.name = name;
        this.collation = collation;
        this.created = created;
        this.guid = guid;
        List<String> builtIn = List.of("dbo", "guest", "INFORMATION_SCHEMA", "sys");
        builtIn.forEach(schema -> schemas.put(key(schema), new Schema(schemas.size() + 1, schema)));
        principals.put("public", new Principal(0, "public", true, ""));
        principals.put("dbo", new Principal(1, "dbo", false, "sa"));
        for (String role : List.of("db_owner", "db_ddladmin", "db_datareader", "db_datawriter", "db_denydatareader")) {
            principals.put(role, new Principal(16382 + principals.size(), role, true, ""));
        }
    }

    public static String key(String name) {
        return name.stripTrailing().toLowerCase(Locale.ROOT);
    }

    public static String key(String schema, String name) {
        return key(schema) + '\0' + key(name);
    }

    /** A copy of the catalog on a new recovery fork. Its tables still share their rows with this one's. */
    public Database copy(int newId, String newName) {
        Database copy = new Database(newId, newName, collation, created, newId == id ? guid : UUID.randomUUID());
        copy.schemas.putAll(schemas);
        copy.objects.putAll(objects);
        copy.objectIds.putAll(objectIds);
        copy.types.putAll(types);
        copy.principals.putAll(principals);
        copy.memberships.putAll(memberships);
        copy.permissions.putAll(permissions);
        copy.flags.putAll(flags);
        copy.properties.putAll(properties);
        return copy;
    }

    public Optional<SchemaObject> object(String schema, String objectName) {
        return Optional.ofNullable(objectIds.get(key(schema, objectName))).map(objects::get);
    }

    public Optional<Table> table(String schema, String tableName) {
        return object(schema, tableName).filter(Table.class::isInstance).map(Table.class::cast);
    }

    public Optional<Table> table(int objectId) {
        return objects.get(objectId) instanceof Table table ? Optional.of(table) : Optional.empty();
    }

    public List<Table> tables() {
        return objects.values().stream()
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .toList();
    }

    /** The login behind {@code dbo}. After a restore the server may not have it. */
    public String owner() {
        return requireNonNull(principals.get("dbo")).login();
    }

    public boolean cdcEnabled() {
        return flags.containsKey(CDC);
    }

    public boolean tracked(int tableId) {
        return flags.containsKey(tableId);
    }

    /** Held while a transaction that wrote here commits, and during a backup. */
    public ReentrantLock commitLock() {
        return commitLock;
    }

    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public String collation() {
        return collation;
    }

    public LocalDateTime created() {
        return created;
    }

    public UUID guid() {
        return guid;
    }

    public UUID recoveryFork() {
        return recoveryFork;
    }
}
