package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.api.TypedValue;
import dev.tailrace.sandbox.catalog.Access;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.SchemaObject;
import dev.tailrace.sandbox.catalog.StoredRoutine;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.types.Casts;
import dev.tailrace.sandbox.types.Errors;
import dev.tailrace.sandbox.types.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session in a database, and the one place where that database's catalog is changed. */
final class SessionContext implements Context {
    final EngineSession session;

    private final Database database;
    private final boolean privileged;
    private @Nullable Access access;
    private long accessVersion;

    SessionContext(EngineSession session, Database database, boolean privileged) {
        this.session = session;
        this.database = database;
        this.privileged = privileged;
    }

    boolean privileged() {
        return privileged;
    }

    @Override
    public Database database() {
        return database;
    }

    @Override
    public Access access() {
        long version = session.engine.catalogVersion.get();
        if (access == null || accessVersion != version) {
            accessVersion = version;
            access = new Access(database, session.login, privileged || session.sysadmin());
        }
        return access;
    }

    @Override
    public boolean hasOnServer(String permission) {
        return session.hasOnServer(permission);
    }

    @Override
    public LocalDateTime now() {
        return session.engine.now();
    }

    @Override
    public List<Object[]> query(String sql, TypedValue... parameters) {
        Collector collector = new Collector();
        query(collector, sql, parameters);
        return collector.rows;
    }

    @Override
    public void query(Results results, String sql, TypedValue... parameters) {
        StringJoiner declarations = new StringJoiner(",");
        List<Argument> arguments = new ArrayList<>();
        for (TypedValue parameter : parameters) {
            arguments.add(new Argument("", parameter, false));
            declarations.add("@p" + arguments.size() + " " + Types.spell(parameter.type()));
        }
        session.within(
                new SessionContext(session, database, true),
                () -> session.interpreter.throwing(
                        () -> session.interpreter.run(sql, declarations.toString(), arguments, results)));
    }

    @Override
    public void insert(Table table, List<Object[]> rows) {
        session.transactions.atomically(() -> {
            session.transaction().lockShared(table.lockKey());
            Table latest = database.table(table.id()).orElseThrow(() -> Errors.noObject(table));
            if (!latest.columns().equals(table.columns())) {
                throw new SqlError(539, "Schema changed after the target table was created.");
            }
            session.transactions.wrote(database);
            int width = table.columns().size();
            for (Object[] values : rows) {
                Object[] row = new Object[width + 1];
                for (int i = 0; i < width; i++) {
                    row[i] = Casts.normalize(values[i]);
                }
                row[width] = session.engine.store.next();
                Writer.add(session.transaction(), latest, row);
            }
        });
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        return session.transactions.atomically(work);
    }

    @Override
    public void lock(Table table) {
        session.transactions.atomically(() -> session.transaction().lockExclusive(table.lockKey()));
    }

    @Override
    public void journal(Object entry) {
        session.transactions.atomically(
                () -> session.transaction().append(session.transactions.wrote(database), entry));
    }

    @Override
    public void onRollback(Runnable action) {
        session.transactions.atomically(() -> session.transaction().onRollback(action));
    }

    @Override
    public void define(String schema, String name, Routine routine) {
        int id = database.object(schema, name).map(SchemaObject::id).orElseGet(this::newId);
        save(new StoredRoutine(id, schema(schema), name, now(), routine));
    }

    @Override
    public void setCdcEnabled(boolean enabled) {
        change(database.flags, Database.CDC, enabled ? true : null);
    }

    @Override
    public void setTracked(int tableId, boolean tracked) {
        change(database.flags, tableId, tracked ? true : null);
    }

    int newId() {
        return session.engine.lastId.incrementAndGet();
    }

    /** The name of a schema as it was declared. */
    String schema(String name) {
        Database.Schema schema = database.schemas.get(Database.key(name));
        if (schema == null) {
            throw Errors.notFound(2760, "schema", name);
        }
        return schema.name();
    }

    void save(SchemaObject object) {
        String key = Database.key(object.schema(), object.name());
        synchronized (database.objectIds) {
            if (database.objectIds.getOrDefault(key, object.id()) != object.id()) {
                throw Errors.exists(object.name());
            }
            change(database.objects, object.id(), object);
            change(database.objectIds, key, object.id());
        }
    }

    void forgetName(SchemaObject object) {
        change(database.objectIds, Database.key(object.schema(), object.name()), null);
    }

    void remove(SchemaObject object) {
        forgetName(object);
        change(database.objects, object.id(), null);
    }

    /** Sets an entry of the catalog, or with null removes it. */
    <K, V> void change(Map<K, V> map, K key, @Nullable V value) {
        session.transactions.atomically(() -> {
            session.transaction().onRollback(session.engine.catalogVersion::incrementAndGet);
            session.transaction().put(map, key, value);
            session.engine.catalogVersion.incrementAndGet();
        });
    }

    void requireOwner() {
        if (!access().owner()) {
            throw Errors.notAllowed();
        }
    }

    void requireSysadmin() {
        if (!access().sysadmin()) {
            throw Errors.notAllowed();
        }
    }
}
