package dev.tailrace.system.archive;

import static dev.tailrace.system.harness.Wait.await;

import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.util.List;
import java.util.Optional;

/** A state database, and the settings of a service that archives into it. */
final class Archive {
    final Database state;

    Archive(SqlServer server) {
        state = server.newDatabaseWithoutCdc();
        state.run("ALTER ROLE db_owner ADD MEMBER " + SqlServer.READER);
    }

    /** Each rule's settings are written as {@code label.key=value}. */
    Service.Builder service(List<Source> sources, String... rules) {
        SqlServer server = state.server();
        Service.Builder builder = Service.of(sources.toArray(Source[]::new))
                .set("tailrace.state.url", "sqlserver://%s:%d/%s".formatted(server.host(), server.port(), state.name()))
                .set("tailrace.state.username", SqlServer.READER)
                .set("tailrace.state.password", SqlServer.READER_PASSWORD)
                .set("tailrace.state.tls", "trust")
                .set("tailrace.heartbeat-interval", "200ms")
                .set("tailrace.lease-duration", "1s");
        return set(builder, "tailrace.archive.rules.", rules);
    }

    static Service.Builder set(Service.Builder builder, String prefix, String... settings) {
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            builder.set(prefix + parts[0], parts[1]);
        }
        return builder;
    }

    /** Waits until the table's newest span has got to a commit. */
    void awaitReach(String table, Lsn lsn) {
        await("the archive of " + table + " to reach " + lsn)
                .until(() -> reach(table).filter(lsn::equals).isPresent());
    }

    Optional<Lsn> reach(String table) {
        if (state.value("SELECT OBJECT_ID('tailrace.archive_erasures')").equals("NULL")) {
            return Optional.empty();
        }
        return state
                .column(
                        "SELECT TOP (1) to_lsn FROM tailrace.archive_coverage WHERE table_name = 'dbo.%s' ORDER BY id DESC"
                                .formatted(table))
                .stream()
                .findFirst()
                .map(Lsn::new);
    }

    /** A column of the table's archived changes, in order. */
    List<String> column(String expression, String table) {
        return state.column("SELECT %s FROM tailrace.archive WHERE table_name = 'dbo.%s' ORDER BY coverage_id, sequence"
                .formatted(expression, table));
    }

    /** Does something while no replica can archive the source, by taking its lease. */
    void whileStopped(String source, Runnable work) {
        String lease = " WHERE name = 'archive/" + source + "'";
        state.run("UPDATE tailrace.leases SET token = 1, worker = 'test', expires = '9999-01-01'" + lease);
        try {
            work.run();
        } finally {
            state.run("UPDATE tailrace.leases SET worker = NULL, expires = NULL" + lease);
        }
    }
}
