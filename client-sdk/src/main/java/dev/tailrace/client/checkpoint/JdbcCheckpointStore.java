package dev.tailrace.client.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.Batch;
import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.Handler;
import dev.tailrace.client.Position;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a position in the database that the handler writes to, so that effects and checkpoint commit together. It needs
 * the table of {@link #CREATE_TABLE}.
 *
 * <pre>{@code
 * var store = new JdbcCheckpointStore(dataSource, "boat-replica");
 * client.subscriber(request).checkpoints(store).onBatch(store.transactional((connection, batch) -> ...));
 * }</pre>
 *
 * <p>A save succeeds only if the stored position is still the one that this store last saw. So of two consumers with one
 * name, one fails and rolls back rather than apply a batch twice.
 */
public final class JdbcCheckpointStore implements CheckpointStore {
    /** Makes the table. On SQL Server, put {@code varchar(max)} for {@code text}. */
    public static final String CREATE_TABLE =
            "CREATE TABLE tailrace_checkpoint (name varchar(200) NOT NULL PRIMARY KEY, resume_position text NOT NULL)";

    /** Applies a batch. It must not commit, roll back or close the connection. */
    @FunctionalInterface
    public interface Work {
        void apply(Connection connection, Batch batch) throws Exception;
    }

    private final DataSource dataSource;
    private final String name;
    private @Nullable Position stored;

    public JdbcCheckpointStore(DataSource dataSource, String name) {
        this.dataSource = requireNonNull(dataSource, "dataSource");
        this.name = requireNonNull(name, "name");
    }

    @Override
    public Optional<Position> load() throws SQLException {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("SELECT resume_position FROM tailrace_checkpoint WHERE name = ?")) {
            select.setString(1, name);
            try (ResultSet rows = select.executeQuery()) {
                stored = rows.next() ? new Position(rows.getString(1)) : null;
            }
        }
        return Optional.ofNullable(stored);
    }

    @Override
    public void save(Position position) throws Exception {
        if (!position.equals(stored)) {
            commit(position, connection -> {});
        }
    }

    /** Returns a handler that runs the work and saves the batch's position in one transaction. Heartbeats skip the work. */
    public Handler<Batch> transactional(Work work) {
        return batch -> {
            if (!batch.isHeartbeat()) {
                commit(batch.position().orElseThrow(), connection -> work.apply(connection, batch));
            }
        };
    }

    private void commit(Position position, Handler<Connection> work) throws Exception {
        boolean committed = false;
        try (Connection connection = dataSource.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(false);
            try {
                // First, so that the row's lock keeps a rival consumer from beginning the same work.
                advance(connection, position);
                work.handle(connection);
                // PostgreSQL's commit quietly rolls back once a statement has failed, even if the work caught the
                // error.
                replace(connection, position, position);
                connection.commit();
                committed = true;
                stored = position;
            } catch (Exception | Error e) {
                rollBack(connection, e);
                throw e;
            }
            connection.setAutoCommit(autoCommit);
        } catch (Exception e) {
            if (!committed) {
                throw e;
            }
            // To fail now would have a retry apply the batch again.
            System.getLogger(JdbcCheckpointStore.class.getName())
                    .log(System.Logger.Level.WARNING, "A connection could not be given back after its commit", e);
        }
    }

    private void advance(Connection connection, Position position) throws SQLException {
        if (stored != null) {
            replace(connection, stored, position);
            return;
        }
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO tailrace_checkpoint (name, resume_position) VALUES (?, ?)")) {
            insert.setString(1, name);
            insert.setString(2, position.text());
            insert.executeUpdate();
        }
    }

    private void replace(Connection connection, Position expected, Position position) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement(
                "UPDATE tailrace_checkpoint SET resume_position = ? WHERE name = ? AND resume_position = ?")) {
            update.setString(1, position.text());
            update.setString(2, name);
            update.setString(3, expected.text());
            if (update.executeUpdate() == 0) {
                throw new SQLException("Checkpoint '" + name
                        + "' is not where this consumer left it. Run one consumer for each name.");
            }
        }
    }

    private static void rollBack(Connection connection, Throwable failure) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }
}
