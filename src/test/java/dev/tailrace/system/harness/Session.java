package dev.tailrace.system.harness;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A connection as {@code sa} through Microsoft's driver, which is opened when it is first used. */
public class Session implements AutoCloseable {
    private final String url;
    private final String password;
    private Connection connection;

    /** An error from the server. */
    public static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refused(String sql, SQLException cause) {
            super("Error %d, %s In: %.300s".formatted(cause.getErrorCode(), cause.getMessage(), sql), cause);
        }
    }

    Session(String url, String password) {
        this.url = url;
        this.password = password;
    }

    Session(Session like) {
        this(like.url, like.password);
    }

    /** Runs each text as a batch of its own. */
    public void run(String... batches) {
        for (String batch : batches) {
            rows(batch);
        }
    }

    /** Runs the statements as one transaction. */
    public void commit(String... statements) {
        run("BEGIN TRANSACTION; " + String.join("; ", statements) + "; COMMIT");
    }

    /** The rows of all results as text, with binary values in hex. An error anywhere in the batch is thrown. */
    public synchronized List<List<String>> rows(String sql) {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = open().createStatement()) {
            statement.setEscapeProcessing(false);
            for (boolean hasRows = statement.execute(sql);
                    hasRows || statement.getUpdateCount() != -1;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    collect(statement.getResultSet(), rows);
                }
            }
        } catch (SQLException e) {
            throw new Refused(sql, e);
        }
        return rows;
    }

    public List<String> column(String sql) {
        return rows(sql).stream().map(row -> row.get(0)).toList();
    }

    public String value(String sql) {
        return column(sql).get(0);
    }

    private static void collect(ResultSet result, List<List<String>> rows) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                Object value = result.getObject(i);
                row.add(
                        value instanceof byte[] bytes
                                ? "0x" + HexFormat.of().withUpperCase().formatHex(bytes)
                                : value == null ? "NULL" : value.toString());
            }
            rows.add(row);
        }
    }

    private Connection open() throws SQLException {
        if (connection == null) {
            connection = DriverManager.getConnection(url, "sa", password);
        }
        return connection;
    }

    /** Closes the connection. The next statement opens another. */
    public synchronized void disconnect() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw new Refused("close", e);
        } finally {
            connection = null;
        }
    }

    @Override
    public void close() {
        disconnect();
    }
}
