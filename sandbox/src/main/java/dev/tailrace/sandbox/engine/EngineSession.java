package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Argument;
import dev.tailrace.sandbox.api.Results;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.catalog.Table;
import dev.tailrace.sandbox.query.Environment;
import dev.tailrace.sandbox.query.Variable;
import dev.tailrace.sandbox.storage.Transaction;
import dev.tailrace.sandbox.tsql.Name;
import dev.tailrace.sandbox.types.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection's state. */
final class EngineSession implements Session, Environment {
    /** The application name of the sessions that extensions work in. */
    static final String BACKGROUND = "SQLAgent";

    final Engine engine;
    final String login;
    final String application;
    final Transactions transactions;
    final Interpreter interpreter = new Interpreter(this);

    Settings settings = new Settings(Map.of());
    long rowCount;
    volatile int preparedHandles;

    @Nullable
    Object lastIdentity;

    private final int id;
    private final Runnable disconnect;
    private final ReentrantLock busy = new ReentrantLock();
    private volatile Database home;
    private SessionContext current;

    EngineSession(Engine engine, int id, String login, Database database, String application, Runnable disconnect) {
        this.engine = engine;
        this.id = id;
        this.login = login;
        this.home = database;
        this.application = application;
        this.disconnect = disconnect;
        this.transactions = new Transactions(this, new Transaction(engine.store));
        this.current = new SessionContext(this, database, false);
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public String database() {
        return home.name();
    }

    @Override
    public void execute(String batch, Results results) {
        request(batch, results, () -> interpreter.run(batch, "", List.of(), results));
    }

    @Override
    public List<Argument> execute(String batch, String declarations, List<Argument> arguments, Results results) {
        return request(
                batch, results, () -> within(current, () -> interpreter.run(batch, declarations, arguments, results)));
    }

    @Override
    public List<Argument> call(String procedure, List<Argument> arguments, Results results) {
        return request(procedure, results, () -> Calls.call(this, Name.parse(procedure), arguments, results));
    }

    @Override
    public void notePrepared(int handles) {
        preparedHandles = handles;
    }

    private List<Argument> request(String text, Results results, Supplier<List<Argument>> work) {
        List<Argument> outputs = new ArrayList<>();
        return whileBusy(() -> {
            interpreter.request(results, () -> {
                transaction().checkAlive();
                engine.faults.strike(application, text);
                outputs.addAll(work.get());
            });
            return outputs;
        });
    }

    <T> T whileBusy(Supplier<T> work) {
        busy.lock();
        try {
            return work.get();
        } finally {
            busy.unlock();
        }
    }

    /** Runs work as a procedure would: its SET options and its USE end with it. */
    <T> T within(SessionContext context, Supplier<T> work) {
        SessionContext outer = current;
        Settings outerSettings = settings;
        Database outerHome = home;
        current = context;
        try {
            return work.get();
        } finally {
            current = outer;
            home = outerHome;
            set(outerSettings);
        }
    }

    void set(Settings changed) {
        settings = changed;
        transaction().setLockTimeout(changed.number("lock_timeout"));
    }

    void use(String name) {
        current = context(name);
        home = current.database();
    }

    /** Whether an extension's SQL is running. */
    boolean internal() {
        return current.privileged();
    }

    @Override
    public SessionContext context(String name) {
        if (name.isEmpty() || name.equalsIgnoreCase(current.database().name())) {
            return current;
        }
        SessionContext other = new SessionContext(this, engine.databases.get(name), current.privileged());
        if (!other.access().mayConnect()) {
            throw new SqlError(
                    916,
                    14,
                    "The server principal \"" + login + "\" is not able to access the database \"" + name + "\".");
        }
        return other;
    }

    SessionContext context(Database database) {
        return database.equals(current.database()) ? current : new SessionContext(this, database, false);
    }

    Table table(Name name, int errorIfMissing) {
        return context(name.database())
                .database()
                .table(name.schemaOrDefault(), name.last())
                .orElseThrow(() -> errorIfMissing == 208
                        ? Errors.noObject(name)
                        : Errors.notFound(errorIfMissing, "object", name));
    }

    @Override
    public Transaction transaction() {
        return transactions.current;
    }

    @Override
    public Variable variable(String name) {
        return interpreter.variable(name);
    }

    @Override
    public Optional<Routine> systemRoutine(String schema, String name) {
        return Optional.ofNullable(engine.routines.get(Database.key(schema, name)));
    }

    @Override
    public boolean holdsReadLocks() {
        return !internal() && settings.on("hold_read_locks");
    }

    boolean sysadmin() {
        Engine.Login known = engine.logins.get(Database.key(login));
        return known != null && known.sysadmin();
    }

    /** Permissions on the server are kept in master, under the login's name. */
    boolean hasOnServer(String permission) {
        var granted = new Database.Permission(Database.key(login), permission, "");
        return sysadmin() || engine.databases.get("master").permissions.getOrDefault(granted, false);
    }

    Database home() {
        return home;
    }

    List<EngineSession> others(Database database) {
        return engine.sessions.values().stream()
                .filter(other -> !other.equals(this) && other.home.equals(database))
                .toList();
    }

    /** Ends the session from another thread, and waits for its rollback. */
    void kill() {
        transaction().kill();
        disconnect.run();
        try {
            // Two sessions that kill each other would otherwise wait for ever.
            if (busy.tryLock(30, TimeUnit.SECONDS)) {
                try {
                    close();
                } finally {
                    busy.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        whileBusy(() -> {
            transaction().kill();
            transactions.abort(new Collector());
            return engine.sessions.remove(id, this);
        });
    }
}
