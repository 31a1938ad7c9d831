package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.storage.Rows;
import dev.tailrace.sandbox.storage.Transaction;
import dev.tailrace.sandbox.types.Collation;
import dev.tailrace.sandbox.types.Errors;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The server's databases and their backups. Sessions are opened holding this object's monitor. */
final class Databases {
    private record Contents(List<Object[]> rows, long identities) {}

    private record Backup(Database catalog, Map<Integer, Contents> tables, List<Object> extensions) {}

    private final Map<String, Database> byName = new ConcurrentHashMap<>();
    private final Set<Database> restoring = ConcurrentHashMap.newKeySet();
    private final Map<String, Backup> backups = new ConcurrentHashMap<>();

    void createSystemDatabases(LocalDateTime now, boolean msdb) {
        List<String> names = List.of("master", "tempdb", "model", "msdb").subList(0, msdb ? 4 : 3);
        names.forEach(name -> byName.put(
                name, new Database(names.indexOf(name) + 1, name, Collation.DEFAULT, now, UUID.randomUUID())));
    }

    Optional<Database> find(String name) {
        return Optional.ofNullable(byName.get(Database.key(name))).filter(found -> !restoring.contains(found));
    }

    Database get(String name) {
        return find(name).orElseThrow(() -> Errors.noDatabase(name));
    }

    boolean live(Database database) {
        return database.equals(byName.get(Database.key(database.name())));
    }

    List<Database> all() {
        return byName.values().stream()
                .sorted(Comparator.comparingInt(Database::id))
                .toList();
    }

    synchronized void create(String name, String collation, LocalDateTime now) {
        if (byName.putIfAbsent(Database.key(name), new Database(freeId(), name, collation, now, UUID.randomUUID()))
                != null) {
            throw new SqlError(1801, "Database '" + name + "' already exists. Choose a different database name.");
        }
    }

    private int freeId() {
        return byName.values().stream().mapToInt(Database::id).reduce(4, Math::max) + 1;
    }

    /** Ends the sessions in a database, takes it away, and frees its rows. */
    void drop(EngineSession session, Database database) {
        if (database.id() <= 4 || database.equals(session.context("").database())) {
            throw inUse(database);
        }
        synchronized (this) {
            byName.remove(Database.key(database.name()));
        }
        Engine engine = session.engine;
        engine.catalogVersion.incrementAndGet();
        session.others(database).forEach(EngineSession::kill);
        engine.extensions.forEach(extension -> extension.dropped(database));
        session.transactions.atomically(() -> database.tables().forEach(table -> {
            session.transaction().lockExclusive(table.lockKey());
            session.transaction().drop(table.rows());
        }));
    }

    static SqlError inUse(Database database) {
        return new SqlError(3702, "Cannot drop database \"" + database.name() + "\" because it is currently in use.");
    }

    void backup(EngineSession session, Database database, String file) {
        session.transactions.atomically(() -> {
            database.tables().forEach(table -> session.transaction().lockShared(table.lockKey()));
            database.commitLock().lock();
            try {
                Database catalog = database.copy(database.id(), database.name());
                Map<Integer, Contents> tables = new HashMap<>();
                for (Table table : catalog.tables()) {
                    Rows rows = table.rows();
                    tables.put(
                            table.id(),
                            new Contents(
                                    session.transaction().all(rows),
                                    rows.identities().get()));
                }
                List<Object> states = new ArrayList<>();
                session.engine.extensions.forEach(extension -> states.add(extension.backup(database)));
                backups.put(file, new Backup(catalog, tables, states));
            } finally {
                database.commitLock().unlock();
            }
        });
    }

    void restore(EngineSession session, String name, String file) {
        Backup backup = backups.get(file);
        if (backup == null) {
            throw new SqlError(3201, "Cannot open backup device '" + file + "'.");
        }
        Optional<Database> old = find(name);
        old.ifPresent(database -> drop(session, database));
        Database restored;
        synchronized (this) {
            restored = backup.catalog.copy(old.map(Database::id).orElseGet(this::freeId), name);
            restoring.add(restored);
            byName.put(Database.key(name), restored);
        }
        session.transactions.atomically(() -> backup.tables.forEach((id, contents) -> {
            Table table = restored.table(id).orElseThrow();
            Transaction transaction = session.transaction();
            Rows rows = transaction.create(table.rows().trees(), contents.identities);
            Table copy = new TableDraft(table).build(restored, table.modified(), rows);
            contents.rows.forEach(row -> Writer.add(transaction, copy, row));
            restored.objects.put(id, copy);
        }));
        List<Extension> extensions = session.engine.extensions;
        for (int i = 0; i < extensions.size(); i++) {
            extensions.get(i).restored(restored, backup.extensions.get(i));
        }
        restoring.remove(restored);
    }
}
