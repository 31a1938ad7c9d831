package dev.tailrace.system.admin;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** A service with a state database, and fresh databases without CDC to hand out. */
final class Sites implements AutoCloseable {
    static final String ADMIN = SqlServer.READER + "_admin";
    static final String PASSWORD = "Pw-2" + UUID.randomUUID();

    private final Map<SqlServer, Deque<Source>> unused = new LinkedHashMap<>();
    private final Service.Builder settings = Service.of();
    private Service service;
    private int count;

    /** An admin login that is no sysadmin is made db_owner. */
    Sites add(SqlServer server, boolean sysadmin, int databases) {
        server.master().run("CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(ADMIN, PASSWORD));
        if (sysadmin) {
            server.master().run("ALTER SERVER ROLE sysadmin ADD MEMBER " + ADMIN);
        }
        unused.put(server, new ArrayDeque<>());
        for (int i = 0; i < databases; i++) {
            Database db = server.newDatabaseWithoutCdc();
            if (!sysadmin) {
                db.run("CREATE USER %1$s FOR LOGIN %1$s; ALTER ROLE db_owner ADD MEMBER %1$s".formatted(ADMIN));
            }
            Source source =
                    new Source("a" + count++, db).set("admin-username", ADMIN).set("admin-password", PASSWORD);
            unused.get(server).add(source);
            settings.add(source.set("stall-after", "2s").set("tables.pinned.instance", "dbo_pinned"));
            settings.add(new Source(source.name() + "r", db));
            String rule = "tailrace.archive.rules." + source.name();
            settings.set(rule + ".source", source.name()).set(rule + ".tables", "archived");
        }
        return this;
    }

    /** The state goes on the first server, whose admin login must be a sysadmin. */
    Sites start() {
        SqlServer server = unused.keySet().iterator().next();
        String state = server.newDatabaseWithoutCdc().name();
        service = settings.set("tailrace.state.url", Source.url(server.host(), server.port(), state))
                .set("tailrace.state.username", ADMIN)
                .set("tailrace.state.password", PASSWORD)
                .set("tailrace.lease-duration", "5s")
                .set("tailrace.state.tls", "trust")
                .start();
        return this;
    }

    Site next(SqlServer server) {
        Source source = unused.get(server).remove();
        return new Site(source.database(), service, source.name());
    }

    @Override
    public void close() {
        service.close();
        unused.keySet()
                .forEach(server -> Wait.await("the admin's sessions to end")
                        .ignoreExceptions()
                        .until(() -> server.master().rows("DROP LOGIN " + ADMIN) != null));
    }
}
