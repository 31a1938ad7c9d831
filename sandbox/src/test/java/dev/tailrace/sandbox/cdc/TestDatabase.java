package dev.tailrace.sandbox.cdc;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tailrace.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;

/** A new database with CDC on, reached through Microsoft's driver. Its capture job is stopped, so tests scan by hand. */
final class TestDatabase implements AutoCloseable {
    static final String PASSWORD = "Cdc-t3st-pass";
    static final String ORDER = " ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation";
    private static final Sandbox SHARED = start();
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String name;
    private final Sandbox sandbox;
    private final Connection connection;
    private boolean jobStopped;

    TestDatabase() {
        this(SHARED);
    }

    TestDatabase(Sandbox sandbox) {
        this(sandbox, "test" + COUNT.incrementAndGet(), "user=sa");
        run("CREATE DATABASE " + name, "USE " + name, "EXEC sys.sp_cdc_enable_db");
    }

    private TestDatabase(Sandbox sandbox, String name, String login) {
        this.sandbox = sandbox;
        this.name = name;
        try {
            connection = DriverManager.getConnection(
                    "jdbc:sqlserver://127.0.0.1:%d;encrypt=false;socketTimeout=30000;password=%s;%s"
                            .formatted(sandbox.port(), PASSWORD, login));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static Sandbox start() {
        try {
            return Sandbox.builder(PASSWORD).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Another connection to this database. */
    TestDatabase connect(String user) {
        return new TestDatabase(sandbox, name, "user=" + user + ";databaseName=" + name);
    }

    /** Creates a table whose capture instance has the table's name. */
    void track(String table, String columns, String... setUp) {
        run("CREATE TABLE " + table + " (" + columns + ")");
        run(setUp);
        enable(table, table);
    }

    void enable(String table, String instance) {
        run("EXEC sys.sp_cdc_enable_table 'dbo', '%s', '%s', @role_name = NULL".formatted(table, instance));
        if (!jobStopped) {
            run("EXEC sys.sp_cdc_stop_job");
            jobStopped = true;
        }
    }

    void scan() {
        run("EXEC sys.sp_cdc_scan");
    }

    /** Scans, then gives each change as its operation, mask, command id and these columns. */
    List<String> changes(String instance, String columns) {
        scan();
        return rows("SELECT __$operation, __$update_mask, __$command_id, " + columns + " FROM cdc." + instance + "_CT"
                + ORDER);
    }

    void run(String... batches) {
        for (String batch : batches) {
            rows(batch);
        }
    }

    String value(String sql) {
        return rows(sql).get(0);
    }

    /** The rows of every result, with their values joined by spaces. */
    List<String> rows(String sql) {
        try {
            return query(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getErrorCode() + " " + e.getMessage() + " in: " + sql, e);
        }
    }

    void refuses(int error, String sql) {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> query(sql))
                .extracting(SQLException::getErrorCode)
                .isEqualTo(error);
    }

    private List<String> query(String sql) throws SQLException {
        var rows = new ArrayList<String>();
        try (Statement statement = connection.createStatement()) {
            for (boolean result = statement.execute(sql);
                    result || statement.getUpdateCount() >= 0;
                    result = statement.getMoreResults()) {
                for (ResultSet set = statement.getResultSet(); result && set.next(); ) {
                    rows.add(format(set));
                }
            }
        }
        return rows;
    }

    private static String format(ResultSet set) throws SQLException {
        var row = new StringJoiner(" ");
        for (int i = 1; i <= set.getMetaData().getColumnCount(); i++) {
            Object value = set.getObject(i);
            row.add(
                    value instanceof byte[] bytes
                            ? "0x" + HexFormat.of().withUpperCase().formatHex(bytes)
                            : value == null ? "NULL" : value.toString());
        }
        return row.toString();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
