package dev.tailrace.service.doctor;

import dev.tailrace.service.admin.Audience;
import dev.tailrace.service.admin.CdcInstance;
import dev.tailrace.service.admin.Jobs;
import dev.tailrace.service.admin.Login;
import dev.tailrace.service.admin.Observed;
import dev.tailrace.service.admin.Tsql;
import dev.tailrace.service.admin.UserTable;
import dev.tailrace.service.loop.Steps;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.v1.Finding;
import dev.tailrace.v1.KnownSubscriber;
import io.smallrye.mutiny.Uni;
import java.util.List;

/** Whether cleanup runs, and leaves the subscribers enough time. */
record RetentionCheck(Login login, Observed observed, Audience audience) {
    Uni<Finding> run() {
        List<KnownSubscriber> expired = audience.shortOf(observed, this::cleanedBelow);
        if (!expired.isEmpty()) {
            return Steps.just(Check.RETENTION.problem(
                    "Changes are gone that were not read by " + Audience.names(expired) + ".",
                    "Reset each to a snapshot, and raise the retention with 'tailrace jobs --retention'."));
        }
        if (observed.jobs().isEmpty()) {
            return Steps.just(Check.RETENTION.closed("the jobs' settings", "db_owner, or SELECT on msdb.dbo.cdc_jobs"));
        }
        if (!observed.jobs().get().hasRetention()) {
            return Steps.just(Check.RETENTION.warning(
                    "There is no cleanup job, so the change tables grow without end.",
                    "Add it, unless something else cleans them up.",
                    Tsql.use(observed.server().database()),
                    "EXEC sys.sp_cdc_add_job @job_type = N'cleanup';"));
        }
        long minutes = Jobs.minutes(observed.jobs().get().getRetention());
        return Jobs.cutoff(login, minutes - minutes / 4).map(cutoff -> headroom(minutes, cutoff));
    }

    /** A table that was enabled after the subscriber's position starts above it too, with nothing lost. */
    private Lsn cleanedBelow(UserTable table) {
        CdcInstance oldest = observed.instancesOf(table).get(0);
        return oldest.cleaned() ? oldest.start() : Lsn.ZERO;
    }

    private Finding headroom(long minutes, Lsn cutoff) {
        List<KnownSubscriber> close = audience.shortOf(observed, table -> cutoff);
        if (!close.isEmpty()) {
            return Check.RETENTION.warning(
                    "Less than a quarter of the retention of %d minutes is left for %s."
                            .formatted(minutes, Audience.names(close)),
                    "Let them catch up before the next cleanup, or raise the retention with 'tailrace jobs --retention'.");
        }
        return audience.gap()
                .map(gap -> Check.RETENTION.unchecked(gap, "Check the tailrace.state settings."))
                .orElse(TableChecks.clean(
                        observed,
                        Check.RETENTION,
                        "Changes are kept for " + minutes
                                + " minutes, and no known subscriber is near the end of that."));
    }
}
