package dev.tailrace.examples.replica;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Read;
import dev.tailrace.client.checkpoint.JdbcCheckpointStore;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Applies changes to the table boat_state, which the view boat shows. Each row keeps the sequence of its last change, and
 * a change that is not above it does nothing. A deleted row stays as a marker, or a late insert would bring it back.
 */
final class BoatSink {
    private static final String TABLES = """
            CREATE TABLE IF NOT EXISTS boat_state (
              id int PRIMARY KEY, name text NOT NULL, price numeric NOT NULL,
              deleted boolean NOT NULL, sequence bytea NOT NULL, changes bigint NOT NULL);
            CREATE OR REPLACE VIEW boat AS SELECT id, name, price FROM boat_state WHERE NOT deleted;
            """;

    /** Counting is the kind of effect that a repeated change would spoil. */
    private static final String UPSERT = """
            INSERT INTO boat_state AS old VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE
              SET name = excluded.name, price = excluded.price, deleted = excluded.deleted,
                  sequence = excluded.sequence, changes = old.changes + excluded.changes
              WHERE old.sequence < excluded.sequence""";

    private record Boat(int id, String name, BigDecimal price) {}

    private BoatSink() {}

    /** The lock lets several workers start at once. */
    static void createTables(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_advisory_xact_lock(hashtext('boat_state'))");
            statement.execute(TABLES);
            statement.execute(JdbcCheckpointStore.CREATE_TABLE.replace("TABLE", "TABLE IF NOT EXISTS"));
        }
        connection.commit();
    }

    static void apply(Connection connection, Batch batch) throws SQLException {
        if (!batch.cleared().isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("DELETE FROM boat_state");
            }
        }
        try (PreparedStatement upsert = connection.prepareStatement(UPSERT)) {
            for (Change change : batch.changes()) {
                Boat boat = change.row().as(Boat.class);
                upsert.setInt(1, boat.id());
                upsert.setString(2, boat.name());
                upsert.setBigDecimal(3, boat.price());
                upsert.setBoolean(4, change instanceof Delete);
                upsert.setBytes(5, change.sequence().bytes());
                upsert.setLong(6, change instanceof Read ? 0 : 1);
                upsert.addBatch();
            }
            upsert.executeBatch();
        }
    }
}
