package dev.tailrace.bench.source;

import static java.util.stream.Collectors.joining;

import dev.tailrace.bench.tally.Image;
import dev.tailrace.bench.tally.Sum;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A database of the benchmark's own, dropped on closing, with the tables {@code Orders}, {@code Orders1} and so on. Its
 * capture job is stopped: each write ends with a scan, so the benchmark knows when the changes became visible.
 */
public final class Database implements AutoCloseable {
    private static final int PRELOAD_ROWS = 50_000;
    private static final int NUMBERS = 1_000;
    private static final int JOB_ATTEMPTS = 60;

    private final String name = "bench" + UUID.randomUUID().toString().substring(0, 8);
    private final Server server;
    private final Layout layout;
    private final int tables;
    private final Connection connection;
    private long nextId;
    private long markers;
    private long transactions;

    public Database(Server server, Layout layout, int tables) throws SQLException {
        this.server = server;
        this.layout = layout;
        this.tables = tables;
        connection = server.connect();
        run("CREATE DATABASE " + name);
        run("USE " + name);
        run("CREATE TABLE dbo.Numbers (n bigint PRIMARY KEY)");
        run("INSERT dbo.Numbers VALUES "
                + IntStream.range(0, NUMBERS).mapToObj(n -> "(" + n + ")").collect(joining(",")));
        for (int table = 0; table < tables; table++) {
            run("CREATE TABLE dbo." + table(table) + " (" + layout.definition() + ")");
        }
    }

    public String name() {
        return name;
    }

    public Server server() {
        return server;
    }

    public Layout layout() {
        return layout;
    }

    /** Writes rows before capture is enabled, and returns what a snapshot must deliver. */
    public Sum fill(int rows) throws SQLException {
        long first = nextId;
        write(rows, PRELOAD_ROWS, 1);
        return layout.sum(Image.READ, LongStream.range(first, nextId));
    }

    public Database capture() throws SQLException, InterruptedException {
        run("EXEC sys.sp_cdc_enable_db");
        for (int table = 0; table < tables; table++) {
            run("EXEC sys.sp_cdc_enable_table 'dbo', '" + table(table) + "', @role_name = NULL");
        }
        whenJobAllows("EXEC sys.sp_cdc_stop_job");
        whenJobAllows("EXEC sys.sp_cdc_scan");
        mark();
        return this;
    }

    public void startCaptureJob() throws SQLException {
        run("EXEC sys.sp_cdc_start_job");
    }

    /** Writes a row that readers do not count, and that tells them that they are following the source. */
    public void mark() throws SQLException {
        run("INSERT dbo.Orders (Id) VALUES (" + --markers + ")");
        scan();
    }

    /** Inserts rows, with the transactions taking turns among the first tables, and makes them visible at once. */
    public Sum insert(int rows, int perTransaction, int activeTables) throws SQLException {
        long first = nextId;
        write(rows, perTransaction, activeTables);
        scan();
        return layout.sum(Image.INSERTED, LongStream.range(first, nextId));
    }

    /** Inserts rows into the first table. The sandbox takes a short cut that fills only the change table. */
    public Sum backlog(int rows, int perTransaction) throws SQLException {
        if (!server.isSandbox()) {
            return insert(rows, perTransaction, 1);
        }
        long first = nextId;
        while (nextId < first + rows) {
            String query = nextRows(Math.min(Math.max(PRELOAD_ROWS, perTransaction), first + rows - nextId));
            run("EXEC sandbox.preload_inserts 'dbo_Orders', N'" + query.replace("'", "''") + "', " + perTransaction);
        }
        return layout.sum(Image.INSERTED, LongStream.range(first, nextId));
    }

    /** Updates one column of each row that {@link #fill} wrote. */
    public Sum updateAll(int perTransaction) throws SQLException {
        for (long id = 0; id < nextId; id += perTransaction) {
            run("UPDATE dbo.Orders SET Customer = Customer + 1 WHERE Id >= %d AND Id < %d"
                    .formatted(id, id + perTransaction));
        }
        scan();
        return layout.sumOfUpdates(LongStream.range(0, nextId));
    }

    /** Frees the space that the first table's changes take. */
    public void discardChanges() throws SQLException {
        run("EXEC sys.sp_cdc_cleanup_change_table 'dbo_Orders', " + head() + ", 1000000");
    }

    public String head() throws SQLException {
        return "0x" + value("SELECT sys.fn_cdc_get_max_lsn()");
    }

    private void write(int rows, int perTransaction, int activeTables) throws SQLException {
        for (long end = nextId + rows; nextId < end; ) {
            run("INSERT dbo." + table(transactions++ % activeTables) + " "
                    + nextRows(Math.min(perTransaction, end - nextId)));
        }
    }

    private String nextRows(long count) {
        long first = nextId;
        nextId += count;
        return """
                SELECT %s FROM (SELECT %d + a.n * %d + b.n AS id FROM dbo.Numbers a CROSS JOIN dbo.Numbers b
                WHERE a.n <= %d AND b.n < %d) ids WHERE id < %d""".formatted(layout.selectList(), first, NUMBERS, (count - 1) / NUMBERS, count, nextId);
    }

    private void scan() throws SQLException {
        run("EXEC sys.sp_cdc_scan @maxtrans = 5000, @maxscans = 100000");
    }

    /** SQL Server Agent starts and stops the job in its own time, and refuses until it has. */
    private void whenJobAllows(String sql) throws SQLException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                run(sql);
                return;
            } catch (SQLException e) {
                if (attempt == JOB_ATTEMPTS) {
                    throw e;
                }
                Thread.sleep(500);
            }
        }
    }

    private static String table(long index) {
        return index == 0 ? "Orders" : "Orders" + index;
    }

    /** Those that the service holds open. Only the sandbox can tell. */
    public double preparedHandles() throws SQLException {
        return Double.parseDouble(value("""
                SELECT SUM(h.handles) FROM sandbox.prepared_handles AS h
                JOIN sys.dm_exec_sessions AS s ON s.session_id = h.session_id WHERE s.program_name = 'tailrace'"""));
    }

    private String value(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getString(1);
        }
    }

    public void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            run("USE master");
            run("ALTER DATABASE " + name + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE");
            run("DROP DATABASE " + name);
        }
    }
}
