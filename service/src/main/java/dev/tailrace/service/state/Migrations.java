package dev.tailrace.service.state;

import static dev.tailrace.v1.ErrorReason.ERROR_REASON_STATE_NOT_CONFIGURED;

import com.google.common.io.Resources;
import dev.tailrace.service.error.TailraceException;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.sql.SqlSession;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Brings the state database's schema up to this release's version. Replicas may start together: each migration runs in
 * a transaction that first takes the version row, and does nothing if another has been there.
 */
final class Migrations {
    private static final String BOOTSTRAP = """
            IF SCHEMA_ID(N'tailrace') IS NULL EXEC (N'CREATE SCHEMA tailrace');
            IF OBJECT_ID(N'tailrace.schema_version') IS NULL
              CREATE TABLE tailrace.schema_version (id int NOT NULL PRIMARY KEY, version int NOT NULL)""";
    private static final String SEED =
            "IF NOT EXISTS (SELECT 1 FROM tailrace.schema_version) INSERT INTO tailrace.schema_version (id, version) VALUES (1, 0)";
    private static final String VERSION = "SELECT version FROM tailrace.schema_version";
    private static final String CLAIM = "UPDATE tailrace.schema_version SET version = @P1 + 1 WHERE version = @P1";

    /** The script of each version, from 1. That of a released version never changes. */
    private static final List<String> VERSIONS = List.of("1-subscriptions.sql", "2-archive.sql");

    private Migrations() {}

    static Uni<Void> run(SqlSession sql) {
        return sql.execute(BOOTSTRAP, List.of())
                .chain(() -> sql.execute(SEED, List.of()))
                .chain(() -> advance(sql));
    }

    private static Uni<Void> advance(SqlSession sql) {
        return sql.query(VERSION).chain(rows -> {
            int version = rows.get(0).integer(0);
            if (version > VERSIONS.size()) {
                throw new TailraceException(
                        ERROR_REASON_STATE_NOT_CONFIGURED,
                        "The state database has schema version %d, and this release knows only up to %d. Run a newer Tailrace."
                                .formatted(version, VERSIONS.size()));
            }
            return version == VERSIONS.size()
                    ? Steps.done()
                    : sql.inTransaction(() -> sql.execute(CLAIM, List.of((long) version))
                                    .chain(claimed -> Steps.each(
                                            claimed == 1 ? statements(VERSIONS.get(version)) : List.of(),
                                            statement -> sql.execute(statement, List.of()))))
                            .chain(() -> advance(sql));
        });
    }

    private static List<String> statements(String script) {
        try {
            return List.of(Resources.toString(
                            Resources.getResource(Migrations.class, "/state/" + script), StandardCharsets.UTF_8)
                    .split(";\\s*"));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
