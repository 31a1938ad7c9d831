package dev.tailrace.service.sql.jdbc;

import dev.tailrace.service.sql.PooledSession;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.service.sql.Traffic;
import io.smallrye.mutiny.Uni;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** One JDBC connection. Each statement goes as {@code sp_executesql}, which leaves no handle on the server. */
final class JdbcSession extends PooledSession {
    private final Connection connection;
    private final ConnectionThread thread;

    JdbcSession(Connection connection, ConnectionThread thread, Traffic traffic) {
        super(traffic);
        this.connection = connection;
        this.thread = thread;
    }

    @Override
    protected Uni<Outcome> batch(String sql) {
        return thread.run(() -> {
            try (Statement statement = connection.createStatement()) {
                return drain(statement, statement.execute(sql));
            }
        });
    }

    @Override
    protected Uni<Outcome> call(String sql, List<?> parameters) {
        return thread.run(() -> {
            Placeholders text = Placeholders.of(sql);
            try (PreparedStatement statement = connection.prepareStatement(text.sql())) {
                for (int i = 0; i < text.order().size(); i++) {
                    statement.setObject(i + 1, parameters.get(text.order().get(i)));
                }
                return drain(statement, statement.execute());
            }
        });
    }

    /** Reads every result, since an error that follows the rows is thrown only by reading on. */
    private static Outcome drain(Statement statement, boolean startsWithRows) throws SQLException {
        List<SqlRow> rows = List.of();
        long changed = 0;
        for (boolean hasRows = startsWithRows;
                hasRows || statement.getLargeUpdateCount() != -1;
                hasRows = statement.getMoreResults()) {
            if (hasRows) {
                try (ResultSet result = statement.getResultSet()) {
                    rows = Rows.read(result);
                }
            } else {
                changed += statement.getLargeUpdateCount();
            }
        }
        return new Outcome(rows, changed);
    }

    @Override
    protected void disconnect() {
        thread.run(() -> {
                    connection.close();
                    return connection;
                })
                .subscribe()
                .with(closed -> {}, alreadyLost -> {});
        thread.end();
    }
}
