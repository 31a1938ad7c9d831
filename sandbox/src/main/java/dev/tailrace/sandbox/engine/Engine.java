package dev.tailrace.sandbox.engine;

import dev.tailrace.sandbox.api.Server;
import dev.tailrace.sandbox.api.Session;
import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Access;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.catalog.Routine;
import dev.tailrace.sandbox.odbc.OdbcProcedures;
import dev.tailrace.sandbox.storage.Store;
import dev.tailrace.sandbox.types.Errors;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** A server that runs T-SQL on tables held in memory. */
public final class Engine implements Server, Extension.Host, AutoCloseable {
    /**
     * The server's settings.
     *
     * @param version 2019 or 2022
     */
    public record Options(String saPassword, ZoneId zone, int version, Platform platform) {
        public Options {
            if (version != 2019 && version != 2022) {
                throw new IllegalArgumentException("The version must be 2019 or 2022, not " + version);
            }
        }
    }

    record Login(String name, String password, String database, boolean sysadmin) {}

    final Options options;
    final List<Extension> extensions;
    final Store store = new Store();
    final Databases databases = new Databases();
    final Faults faults = new Faults();
    final Administration administration = new Administration();
    final Map<String, Login> logins = new ConcurrentHashMap<>();
    final Map<String, Routine> routines = new ConcurrentHashMap<>();
    final Map<Integer, EngineSession> sessions = new ConcurrentHashMap<>();

    /** Moves with every change to a catalog, which makes all plans stale. */
    final AtomicLong catalogVersion = new AtomicLong();

    final AtomicInteger lastId = new AtomicInteger(901_578_250);

    private final AtomicBoolean agent = new AtomicBoolean(true);
    private volatile Duration clockShift = Duration.ZERO;

    public Engine(Options options, List<Extension> extensions) {
        this.options = options;
        this.extensions = List.copyOf(extensions);
        logins.put("sa", new Login("sa", options.saPassword(), "master", true));
        databases.createSystemDatabases(now(), platform() != Platform.AZURE_SQL);
        ServerFunctions.register(this);
        CatalogFunctions.register(this);
        CatalogViews.register(this);
        SystemProcedures.register(this);
        administration.register(this);
        OdbcProcedures.all().forEach((name, procedure) -> register("sys", name, procedure));
        this.extensions.forEach(extension -> extension.start(this));
    }

    @Override
    public Session login(String user, String password, String database, String application, Runnable disconnect) {
        Login login = logins.get(Database.key(user));
        if (login == null || !login.password().equals(password)) {
            throw new SqlError(18456, 14, "Login failed for user '" + user + "'.");
        }
        String name = database.isEmpty() ? login.database() : database;
        synchronized (databases) {
            Database opened = databases
                    .find(name)
                    .filter(found -> new Access(found, login.name(), login.sysadmin()).mayConnect())
                    .orElseThrow(() -> new SqlError(
                            4060,
                            11,
                            "Cannot open database \"" + name + "\" requested by the login. The login failed."));
            return open(login.name(), opened, application, disconnect);
        }
    }

    private EngineSession open(String login, Database database, String application, Runnable disconnect) {
        int id = 51;
        while (sessions.containsKey(id)) {
            id++;
        }
        EngineSession session = new EngineSession(this, id, login, database, application, disconnect);
        sessions.put(id, session);
        return session;
    }

    @Override
    public <T> T run(Database database, Function<Context, T> work) {
        EngineSession session;
        synchronized (databases) {
            if (!databases.live(database)) {
                throw Errors.noDatabase(database.name());
            }
            session = open("sa", database, EngineSession.BACKGROUND, () -> {});
        }
        try (session) {
            return session.whileBusy(() -> work.apply(session.context("")));
        }
    }

    @Override
    public void register(String schema, String name, Routine routine) {
        routines.put(Database.key(schema, name), routine);
    }

    @Override
    public List<Database> databases() {
        return databases.all();
    }

    @Override
    public LocalDateTime now() {
        return clock().toLocalDateTime();
    }

    OffsetDateTime clock() {
        return OffsetDateTime.ofInstant(Instant.now().plus(clockShift), options.zone());
    }

    void setClock(Instant now) {
        clockShift = Duration.between(Instant.now(), now);
    }

    @Override
    public int version() {
        return options.version();
    }

    @Override
    public Platform platform() {
        return options.platform();
    }

    @Override
    public AtomicBoolean agent() {
        return agent;
    }

    @Override
    public void close() {
        extensions.forEach(Extension::stop);
        sessions.values().forEach(EngineSession::kill);
        store.close();
    }
}
