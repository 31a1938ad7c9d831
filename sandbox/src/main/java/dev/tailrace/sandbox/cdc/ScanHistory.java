package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Columns;
import dev.tailrace.sandbox.catalog.Routine;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The latest scans, as {@code sys.dm_cdc_log_scan_sessions} and {@code sys.dm_cdc_errors} show them. */
final class ScanHistory {
    private static final int KEPT = 32;
    /** SQL Server leaves a NUL after this one. */
    private static final String NO_LSN = Lsn.text(0) + '\0';

    private static final String SESSIONS = """
            session_id int, start_time datetime, end_time datetime, duration int, scan_phase nvarchar(200),
            error_count int, start_lsn nvarchar(23), current_lsn nvarchar(23), end_lsn nvarchar(23), tran_count bigint,
            last_commit_lsn nvarchar(23), last_commit_time datetime, log_record_count bigint, schema_change_count int,
            command_count bigint, first_begin_cdc_lsn nvarchar(23), last_commit_cdc_lsn nvarchar(23),
            last_commit_cdc_time datetime, latency int, empty_scan_count int, failed_sessions_count int""";
    private static final String ERRORS = """
            session_id int, phase_number int, entry_time datetime, error_number int, error_severity int,
            error_state int, error_message nvarchar(1024), start_lsn nvarchar(23), begin_lsn nvarchar(23),
            sequence_value nvarchar(23)""";

    record Totals(long transactions, long commands, long schemaChanges) {
        static final Totals NONE = new Totals(0, 0, 0);
    }

    private static final class Session {
        final int id;
        final LocalDateTime started;
        LocalDateTime ended;
        Totals totals = Totals.NONE;
        long firstLsn;
        long lastLsn;

        @Nullable
        LocalDateTime lastCommit;

        long latency;
        long emptyScans;
        long failures;

        @Nullable
        SqlError error;

        Session(int id, LocalDateTime started) {
            this.id = id;
            this.started = started;
            ended = started;
        }

        Object[] row() {
            String last = text(lastLsn);
            return Sql.row(
                    id,
                    started,
                    ended,
                    Duration.between(started, ended).toSeconds(),
                    id == 0 ? "Aggregate" : "Done",
                    failures,
                    text(firstLsn),
                    NO_LSN,
                    last,
                    totals.transactions,
                    last,
                    lastCommit,
                    totals.commands + 2 * totals.transactions,
                    totals.schemaChanges,
                    totals.commands,
                    text(firstLsn),
                    last,
                    lastCommit,
                    latency,
                    emptyScans,
                    failures);
        }

        private static String text(long lsn) {
            return lsn == 0 ? NO_LSN : Lsn.text(lsn);
        }
    }

    private final Deque<Session> sessions = new ArrayDeque<>();
    private @Nullable Session aggregate;

    static void register(Captures captures) {
        view(captures, "dm_cdc_log_scan_sessions", SESSIONS, ScanHistory::sessionRows);
        view(captures, "dm_cdc_errors", ERRORS, ScanHistory::errorRows);
    }

    private static void view(
            Captures captures, String name, String columns, Function<ScanHistory, List<Object[]>> rows) {
        captures.host.register(
                "sys", name, new Routine.TableFunction(List.of(), Columns.of(columns), (context, none) -> {
                    if (!context.access().has("VIEW DATABASE STATE")
                            && !context.access().has("VIEW DATABASE PERFORMANCE STATE")) {
                        throw new SqlError(
                                262,
                                14,
                                "VIEW DATABASE STATE permission denied in database '"
                                        + context.database().name() + "'.");
                    }
                    return rows.apply(captures.of(context.database()).scanner.history);
                }));
    }

    /** Empty scans in a row share one session. */
    synchronized void empty(LocalDateTime now) {
        Session last = sessions.peekLast();
        for (Session session : withAggregate(last != null && last.emptyScans > 0 ? last : open(now))) {
            session.ended = now;
            session.emptyScans++;
        }
    }

    synchronized void finished(LocalDateTime started, LocalDateTime ended, List<Log.Transaction> batch, Totals found) {
        Log.Transaction last = batch.getLast();
        Session scan = open(started);
        scan.firstLsn = batch.get(0).lsn();
        for (Session session : withAggregate(scan)) {
            Totals sum = session.totals;
            session.totals = new Totals(
                    sum.transactions + found.transactions,
                    sum.commands + found.commands,
                    sum.schemaChanges + found.schemaChanges);
            session.ended = ended;
            session.lastLsn = last.lsn();
            session.lastCommit = last.ended();
            session.latency = Duration.between(last.ended(), ended).toSeconds();
        }
    }

    synchronized void failed(LocalDateTime started, SqlError error) {
        Session scan = open(started);
        scan.error = error;
        withAggregate(scan).forEach(session -> session.failures++);
    }

    private Session open(LocalDateTime started) {
        sessions.add(new Session(sessions.isEmpty() ? 1 : sessions.getLast().id + 1, started));
        if (sessions.size() > KEPT) {
            sessions.remove();
        }
        return sessions.getLast();
    }

    private List<Session> withAggregate(Session session) {
        aggregate = aggregate == null ? new Session(0, session.started) : aggregate;
        return List.of(aggregate, session);
    }

    private synchronized List<Object[]> sessionRows() {
        var rows = new ArrayList<Object[]>();
        if (aggregate != null) {
            rows.add(aggregate.row());
        }
        sessions.forEach(session -> rows.add(session.row()));
        return rows;
    }

    private synchronized List<Object[]> errorRows() {
        var rows = new ArrayList<Object[]>();
        for (Session session : sessions) {
            SqlError error = session.error;
            if (error != null) {
                rows.add(Sql.row(
                        session.id,
                        7,
                        session.started,
                        error.number(),
                        error.severity(),
                        1,
                        error.getMessage(),
                        NO_LSN,
                        NO_LSN,
                        NO_LSN));
            }
        }
        return rows;
    }
}
