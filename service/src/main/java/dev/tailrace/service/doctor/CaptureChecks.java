package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Tsql;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.v1.CaptureHealth;
import dev.tailrace.v1.Finding;
import dev.tailrace.v1.Verdict;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Whether the capture job keeps up.
 *
 * @param health as the service has watched it
 * @param scans the two newest, newest first; absent if the login may not look
 */
record CaptureChecks(Login login, Observed observed, CaptureHealth health, Optional<List<SqlRow>> scans) {
    static final String SCANS = """
            SELECT TOP (2) DATEDIFF(second, ISNULL(end_time, GETDATE()), GETDATE()), ISNULL(error_count, 0),
              CASE WHEN tran_count > 0 THEN ISNULL(latency, 0) ELSE 0 END, CASE WHEN end_time IS NULL THEN 0 ELSE 1 END
            FROM sys.dm_cdc_log_scan_sessions WHERE session_id > 0 ORDER BY session_id DESC""";

    private static final String VIEW = "sys.dm_cdc_log_scan_sessions";
    private static final String GRANT = "VIEW DATABASE STATE";
    private static final String READ_ERRORS = "SELECT * FROM sys.dm_cdc_errors ORDER BY entry_time DESC;";
    private static final long LATE_SECONDS = 60;

    private Optional<SqlRow> lastScan() {
        return scans.flatMap(rows -> rows.stream().findFirst());
    }

    /** A scan that is under way has no latency yet, and a job that lags or retries is mostly in the middle of one. */
    private Optional<SqlRow> lastOutcome() {
        return scans.flatMap(rows -> rows.stream()
                .filter(scan -> scan.flag(3) || scan.integer(1) > 0)
                .findFirst());
    }

    private long pollingSeconds() {
        return observed.jobs()
                .map(jobs -> jobs.getPollingInterval().getSeconds())
                .orElse(0L);
    }

    private boolean isFailing() {
        return lastOutcome().filter(scan -> scan.integer(1) > 0).isPresent();
    }

    /** A job that sleeps long between scans looks stalled to the service, and is not. */
    private boolean isStalled() {
        return health == CaptureHealth.CAPTURE_HEALTH_STALLED
                && lastScan()
                        .filter(scan -> scan.number(0) <= pollingSeconds() && pollingSeconds() > LATE_SECONDS)
                        .isEmpty();
    }

    private boolean isRunning() {
        return !isStalled()
                && (health != CaptureHealth.CAPTURE_HEALTH_UNKNOWN
                        || lastScan()
                                .filter(scan -> scan.number(0) <= pollingSeconds() + LATE_SECONDS)
                                .isPresent());
    }

    private long latency() {
        return lastOutcome().map(scan -> scan.number(2)).orElse(0L);
    }

    private boolean isLate() {
        return latency() > pollingSeconds() + LATE_SECONDS;
    }

    Finding job() {
        String use = Tsql.use(observed.server().database());
        if (isFailing()) {
            return Check.CAPTURE_JOB.problem("The last scan of the log failed.", "See capture-errors.");
        }
        if (isRunning()) {
            return Check.CAPTURE_JOB.ok("The capture job has run lately.");
        }
        // With transactional replication there is rightly no capture job, but then there are scans.
        if (observed.jobs().filter(jobs -> !jobs.hasMaxScans()).isPresent()
                && observed.server().platform().hasAgent()) {
            return Check.CAPTURE_JOB.problem(
                    "There is no capture job, as after a restore or a failover.",
                    "Add it.",
                    use,
                    "EXEC sys.sp_cdc_add_job @job_type = N'capture';");
        }
        if (!isStalled()) {
            return scans.isEmpty()
                    ? Check.CAPTURE_JOB.closed(VIEW, GRANT)
                    : Check.CAPTURE_JOB.unchecked(
                            "No recent scan shows, and the service has not watched long enough to call that a stall.",
                            "Run the doctor again in a few minutes.");
        }
        String stalled = "The capture job has stopped. Changes wait in the log, and none is lost.";
        return observed.server().platform().hasAgent()
                ? Check.CAPTURE_JOB.problem(
                        stalled, "Start it.", use, "EXEC sys.sp_cdc_start_job @job_type = N'capture';")
                : Check.CAPTURE_JOB.problem(stalled, "Check that the database is not paused or at its size limit.");
    }

    /** The errors' texts can quote row values, so only their numbers are given. */
    Uni<Finding> errors() {
        return login.ifAllowed("SELECT DISTINCT error_number FROM sys.dm_cdc_errors ORDER BY error_number")
                .map(found -> found.map(rows -> rows.isEmpty()
                                ? Check.CAPTURE_ERRORS.ok("The recent scans had no errors.")
                                : errors(rows.stream()
                                        .map(row -> "" + row.get(0))
                                        .collect(Collectors.joining(", "))))
                        .orElse(Check.CAPTURE_ERRORS.closed("sys.dm_cdc_errors", GRANT)));
    }

    private Finding errors(String numbers) {
        String use = Tsql.use(observed.server().database());
        return isFailing()
                ? Check.CAPTURE_ERRORS.problem(
                        "Capture is failing with error " + numbers + ".",
                        "Read the errors. After a column was narrowed or retyped, disable its table and enable it again.",
                        use,
                        READ_ERRORS)
                : Check.CAPTURE_ERRORS.warning(
                        "A recent scan failed with error " + numbers + ", and a later one succeeded.",
                        "Read the errors.",
                        use,
                        READ_ERRORS);
    }

    Finding lag() {
        if (scans.isEmpty()) {
            return Check.LATENCY.closed(VIEW, GRANT);
        }
        if (isLate()) {
            return Check.LATENCY.warning(
                    "The last scan captured changes " + latency() + " s after their commit.",
                    "Raise --max-trans and --max-scans, or lower --polling-interval, with 'tailrace jobs'.");
        }
        return lastOutcome().isEmpty() || isFailing() || !isRunning()
                ? Check.LATENCY.unchecked("There is no recent, finished scan to measure.", "See capture-job.")
                : Check.LATENCY.ok("The last scan was " + latency() + " s behind.");
    }

    /** The log waits for capture between any two scans, so that alone is no alarm. */
    Uni<Finding> log() {
        return login.row("SELECT log_reuse_wait_desc FROM sys.databases WHERE name = DB_NAME()")
                .map(row -> {
                    if (!"REPLICATION".equals(row.get(0)) || (isRunning() && !isFailing() && !isLate())) {
                        return Check.LOG.ok("Capture is not holding back the transaction log.");
                    }
                    return isFailing() || isLate() || job().getVerdict() == Verdict.VERDICT_PROBLEM
                            ? Check.LOG.warning(
                                    "The transaction log cannot be truncated until capture has read it, and grows meanwhile.",
                                    "Get the capture job going, and watch the log's disk. Disabling CDC frees the log, but loses changes.")
                            : Check.LOG.unchecked(
                                    "The log waits for capture, whose state is not known.", "See capture-job.");
                });
    }
}
