package dev.tailrace.system.archive;

import dev.tailrace.client.History;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A test of one service that archives every table, and that all such tests share. Each uses tables of its own. */
@ExtendWith({ShowLogs.class, ArchivingTest.Resolver.class})
abstract class ArchivingTest {
    Shared shared;
    Archive archive;
    Database db;
    History history;

    static final class Shared implements AutoCloseable {
        final Archive archive = new Archive(SqlServer.shared());
        final Database db = SqlServer.shared().newDatabase();
        final Database restored = SqlServer.shared().newDatabase();
        final Service service;
        private final Map<String, TailraceClient> clients = new HashMap<>();

        Shared() throws IOException {
            installVersionOne();
            db.track("clock");
            Lsn head = db.capture("INSERT clock VALUES (1, 0)");
            Source main = new Source("main", db)
                    .set("tables.staff.changed-by", "Editor")
                    .set("tables.slim.changed-by", "editor");
            Service.Builder settings = archive.service(
                    List.of(main, new Source("restored", restored)),
                    "all.source=main",
                    "all.tables=*",
                    "slim.source=main",
                    "slim.tables=slim",
                    "slim.columns=A,b",
                    "slim.only-changed=true",
                    "rekeyed.source=main",
                    "rekeyed.tables=rekeyed",
                    "rekeyed.columns=a",
                    "exits.source=main",
                    "exits.tables=exits",
                    "exits.operations=Delete",
                    "other.source=restored",
                    "other.tables=*");
            service = Archive.set(
                            settings,
                            "tailrace.access.callers.",
                            "root.api-key=" + token("root"),
                            "root.admin=*",
                            "root.grants.main.source=main",
                            "root.grants.main.tables=*",
                            "root.grants.other.source=restored",
                            "root.grants.other.tables=*",
                            "operator.api-key=" + token("operator"),
                            "operator.admin=main",
                            "clerk.api-key=" + token("clerk"),
                            "clerk.grants.pay.source=main",
                            "clerk.grants.pay.tables=pay",
                            "clerk.grants.pay.columns=id,name",
                            "clerk.grants.badge.source=main",
                            "clerk.grants.badge.tables=badge",
                            "clerk.grants.badge.columns=v")
                    .start();
            archive.awaitReach("clock", head);
        }

        /** The service finds the state database as the release before the archive left it. */
        private void installVersionOne() throws IOException {
            archive.state.run(
                    "CREATE SCHEMA tailrace",
                    "CREATE TABLE tailrace.schema_version (id int NOT NULL PRIMARY KEY, version int NOT NULL)",
                    "INSERT tailrace.schema_version VALUES (1, 1)",
                    Files.readString(Path.of("../../service/src/main/resources/state/1-subscriptions.sql")),
                    "INSERT tailrace.leases (name, part, start, token) VALUES ('older', 0, 0x00, 7)");
        }

        static String token(String caller) {
            return "the-key-for-archive-tests-of-" + caller;
        }

        TailraceClient client(String caller) {
            return clients.computeIfAbsent(
                    caller,
                    name -> TailraceClient.builder(service.endpoint())
                            .timeout(Wait.PATIENCE)
                            .bearerToken(() -> token(name))
                            .build());
        }

        @Override
        public void close() {
            clients.values().forEach(TailraceClient::close);
            service.close();
            List.of(db, restored, archive.state).forEach(Database::close);
        }
    }

    static final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Shared.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(Shared.class);
        }
    }

    @BeforeEach
    final void share(Shared instance) {
        shared = instance;
        archive = shared.archive;
        db = shared.db;
        history = shared.client("root").history("main");
    }

    /** Commits and captures the batches, each at a time of its own, and returns the time of the last. */
    Instant commit(String... batches) {
        Lsn head = db.capture(Stream.of(batches).map(Answer::later).toArray(String[]::new));
        return shared.client("root").lsnToTime("main", head).orElseThrow();
    }

    /** Commits elsewhere, which moves the head on. */
    Instant tick() {
        return commit("UPDATE clock SET v = v + 1");
    }

    /** As {@link #commit}, and waits until the table's archive has it. */
    Instant archived(String table, String... batches) {
        Instant time = commit(batches);
        archive.awaitReach(table, db.head());
        return time;
    }

    void whileStopped(Runnable work) {
        archive.whileStopped("main", work);
    }

    Answer table(String table) {
        return Answer.ofTable(history, table);
    }

    Answer row(String table, Object key) {
        return Answer.ofRow(history, table, key);
    }

    String asOf(String table, Object key, Instant time) {
        return Answer.asOf(history, table, key, time);
    }
}
