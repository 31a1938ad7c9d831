package dev.tailrace.system.harness;

import static dev.tailrace.system.harness.SqlServer.READER;
import static dev.tailrace.system.harness.Wait.await;

import dev.tailrace.client.Lsn;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;

/**
 * A test's own database. Its capture job is stopped, so that the test says when changes are captured: once with
 * {@link #capture}, or from then on with {@link #startCapture}.
 */
public final class Database extends Session {
    public static final String ID_AND_V = "id int PRIMARY KEY, v int";

    private enum Job {
        ABSENT,
        STOPPED,
        RUNNING
    }

    private final SqlServer server;
    private final String name;
    private Job job = Job.ABSENT;

    Database(SqlServer server, String name) {
        super(server.connect(name));
        this.server = server;
        this.name = name;
    }

    public String name() {
        return name;
    }

    public SqlServer server() {
        return server;
    }

    public void enableCdc() {
        patiently("EXEC sys.sp_cdc_enable_db");
        // In this order, as a service that can read the schema and is refused the scan view does not ask again soon.
        run("GRANT VIEW DATABASE STATE TO " + READER, "GRANT SELECT ON SCHEMA::cdc TO " + READER);
    }

    /** Also ends the jobs, whoever started them. */
    public void disableCdc() {
        patiently("EXEC sys.sp_cdc_disable_db");
        job = Job.ABSENT;
    }

    /** Makes a table in dbo with the columns {@link #ID_AND_V}, and enables it. */
    public void track(String table) {
        track(table, ID_AND_V);
    }

    public void track(String table, String columns) {
        create(table, columns);
        enable(table);
    }

    /** Makes a table that the reader may read. */
    public void create(String table, String columns) {
        run("CREATE TABLE %1$s (%2$s); GRANT SELECT ON %1$s TO %3$s".formatted(table, columns, READER));
    }

    /** Enables a table in dbo, with further arguments such as {@code @capture_instance = 't_v2'}. */
    public void enable(String table, String... arguments) {
        enableIn("dbo", table, arguments);
    }

    public void enableIn(String schema, String table, String... arguments) {
        StringJoiner call = new StringJoiner(", ")
                .add("EXEC sys.sp_cdc_enable_table @source_schema = " + literal(schema))
                .add("@source_name = " + literal(table));
        List.of(arguments).forEach(call::add);
        if (!call.toString().contains("@role_name")) {
            call.add("@role_name = NULL");
        }
        patiently(call.toString());
        if (job == Job.ABSENT) {
            run("EXEC sys.sp_cdc_change_job @job_type = 'capture', @pollinginterval = 0");
            stopCapture();
        }
    }

    public void disable(String table, String instance) {
        patiently("EXEC sys.sp_cdc_disable_table 'dbo', %s, %s".formatted(literal(table), literal(instance)));
    }

    /** Captures all that has committed, and returns the head. The job must be stopped. */
    public Lsn capture() {
        // A job that was told to stop keeps the log for a moment.
        retrying("EXEC sys.sp_cdc_scan @maxtrans = 5000, @maxscans = 100", "22903|18752|1205");
        return head();
    }

    /** Runs the batches, then captures them. */
    public Lsn capture(String... batches) {
        run(batches);
        return capture();
    }

    public void startCapture() {
        // A connection that has scanned keeps the log to itself.
        disconnect();
        retrying("EXEC sys.sp_cdc_start_job", "22022");
        job = Job.RUNNING;
    }

    public void stopCapture() {
        // Agent starts jobs in its own time, and refuses to stop one before that.
        retrying("EXEC sys.sp_cdc_stop_job", "22022");
        job = Job.STOPPED;
        if (!server.isSandbox()) {
            capture();
        }
    }

    /** The server's clock, well apart from the commits before and after, as those are timed in 1/300 seconds. */
    public Instant now() {
        String pause = "WAITFOR DELAY '00:00:00.030'";
        return Instant.parse(
                value("%1$s; SELECT CONVERT(varchar(30), SYSUTCDATETIME(), 126); %1$s".formatted(pause)) + "Z");
    }

    public Lsn head() {
        String head = value("SELECT sys.fn_cdc_get_max_lsn()");
        return head.equals("NULL") ? Lsn.ZERO : new Lsn(head);
    }

    /** Removes an instance's changes below a commit. */
    public void cleanUp(String instance, Lsn mark) {
        patiently("EXEC sys.sp_cdc_cleanup_change_table @capture_instance = %s, @low_water_mark = %s, @threshold = 5000"
                .formatted(literal(instance), mark));
    }

    /** Returns the name of the backup's file, which is in the server's backup folder. */
    public String backUp(String label) {
        String file = name + "_" + label + ".bak";
        server.master().run("BACKUP DATABASE %s TO DISK = '%s' WITH INIT".formatted(name, file));
        return file;
    }

    public void restore(String file) {
        disconnect();
        server.master()
                .run(
                        "ALTER DATABASE " + name + " SET RESTRICTED_USER WITH ROLLBACK IMMEDIATE",
                        "RESTORE DATABASE %s FROM DISK = '%s' WITH REPLACE, KEEP_CDC".formatted(name, file),
                        "ALTER DATABASE " + name + " SET MULTI_USER");
        if (server.isSandbox()) {
            // The sandbox starts the jobs of a restored database afresh.
            stopCapture();
        }
    }

    /** A column of {@code sys.dm_exec_sessions} for each connection that a service has to this database. */
    public List<String> serviceSessions(String column) {
        return column("SELECT " + column
                + " FROM sys.dm_exec_sessions WHERE program_name = 'tailrace' AND database_id = DB_ID()");
    }

    /** The ids of an instance's changes, an update counted once, in the order that SQL Server documents. */
    public List<Integer> recordedIds(String instance) {
        return column("SELECT id FROM cdc.%s_CT WHERE __$operation <> 3".formatted(instance)
                        + " ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation")
                .stream()
                .map(Integer::valueOf)
                .toList();
    }

    /** Lets one statement write more than 64 KB to a captured column. This holds for the whole server; the sandbox has no limit. */
    public void allowLargeValues() {
        if (!server.isSandbox()) {
            run("EXEC sp_configure 'max text repl size', -1", "RECONFIGURE");
        }
    }

    /** A FROM clause, with its keyword, for the numbers from 1 to the count in a column {@code n}. */
    public static String numbers(int count) {
        StringJoiner sum = new StringJoiner(" + ", "1 + ", "");
        StringJoiner digits = new StringJoiner(" CROSS JOIN ");
        for (int unit = 1; unit < Math.max(2, count); unit *= 10) {
            sum.add("%1$d * d%1$d.d".formatted(unit));
            digits.add("(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS d%d (d)".formatted(unit));
        }
        return " FROM (SELECT %s AS n FROM %s) AS numbers WHERE n <= %d ORDER BY n".formatted(sum, digits, count);
    }

    public static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }

    /** The CDC procedures can lose a deadlock to a reader, and tell of it only in the text of another error. */
    private void patiently(String sql) {
        retrying(sql, "1205");
    }

    private void retrying(String sql, String errors) {
        await(sql)
                .ignoreExceptionsMatching(
                        e -> e instanceof Refused && e.getMessage().matches("(?s).*\\b(" + errors + ")\\b.* In: .*"))
                .until(() -> rows(sql) != null);
    }

    /** Stops the capture job, so that the database costs the tests that follow nothing. */
    @Override
    public void close() {
        if (job == Job.RUNNING) {
            stopCapture();
        }
        disconnect();
    }

    void drop() {
        disconnect();
        server.drop(name);
    }
}
