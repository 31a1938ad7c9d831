package dev.tailrace.service.admin;

import dev.tailrace.service.encoding.Messages;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.sql.SqlRow;
import dev.tailrace.v1.JobSettings;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings of the capture and cleanup jobs. Those of a job that does not exist are absent. */
public final class Jobs {
    private static final String SETTINGS =
            "SELECT 0, job_type, 0, maxtrans, maxscans, continuous, pollinginterval, retention, threshold FROM ";

    private Jobs() {}

    /** Absent if the login may not read them. Some hosts keep msdb from db_owner, who can ask the procedure. */
    static Uni<Optional<JobSettings>> read(Login login, Server server) {
        String table = server.platform().hasAgent() ? "msdb.dbo.cdc_jobs WHERE database_id = DB_ID()" : "cdc.cdc_jobs";
        return login.ifAllowed(SETTINGS + table)
                .chain(rows -> rows.isEmpty() && server.owner()
                        ? login.ifAllowed("EXEC sys.sp_cdc_help_jobs")
                                .map(shown -> shown.filter(jobs -> !jobs.isEmpty()))
                        : Steps.just(rows))
                .map(rows -> rows.map(Jobs::of));
    }

    private static JobSettings of(List<SqlRow> rows) {
        JobSettings.Builder jobs = JobSettings.newBuilder();
        for (SqlRow row : rows) {
            if (row.text(1).equals("capture")) {
                jobs.setMaxTransactions(row.integer(3))
                        .setMaxScans(row.integer(4))
                        .setPollingInterval(Messages.duration(Duration.ofSeconds(row.number(6))));
            } else {
                jobs.setRetention(Messages.duration(Duration.ofMinutes(row.number(7))))
                        .setThreshold(row.number(8));
            }
        }
        return jobs.build();
    }

    /** The lowest LSN that a cleanup would keep, were it to run now with this retention. */
    public static Uni<Lsn> cutoff(Login login, long minutes) {
        return login.rows(
                        "SELECT MIN(start_lsn) FROM cdc.lsn_time_mapping WHERE tran_end_time >="
                                + " DATEADD(minute, CAST(@P1 AS int), (SELECT MAX(tran_end_time) FROM cdc.lsn_time_mapping))",
                        -minutes)
                .map(rows -> rows.get(0).optional(0, byte[].class).map(Lsn::of).orElse(Lsn.ZERO));
    }

    public static long minutes(com.google.protobuf.Duration time) {
        return time.getSeconds() / 60;
    }
}
