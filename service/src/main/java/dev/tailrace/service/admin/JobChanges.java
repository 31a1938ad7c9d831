package dev.tailrace.service.admin;

import dev.tailrace.v1.JobSettings;
import dev.tailrace.v1.KnownSubscriber;
import java.util.ArrayList;
import java.util.List;

/** Plans new settings for the capture and cleanup jobs. */
record JobChanges(Draft draft, Observed observed, JobSettings wanted) {
    static final String STOP = "EXEC sys.sp_cdc_stop_job @job_type = N'capture';";
    static final String START = "EXEC sys.sp_cdc_start_job @job_type = N'capture';";

    private static final long MAX_POLLING_SECONDS = 86_400;
    private static final long MAX_RETENTION_MINUTES = 52_494_800;

    static void check(JobSettings jobs) {
        require(!jobs.hasMaxTransactions() || jobs.getMaxTransactions() > 0, "maxtrans is 1 to " + Integer.MAX_VALUE);
        require(!jobs.hasMaxScans() || jobs.getMaxScans() > 0, "maxscans is 1 to " + Integer.MAX_VALUE);
        require(!jobs.hasThreshold() || jobs.getThreshold() > 0, "The threshold is at least 1");
        require(
                isWhole(jobs.getPollingInterval(), 1, 0, MAX_POLLING_SECONDS),
                "The polling interval is whole seconds, from 0 to a day");
        require(
                !jobs.hasRetention() || isWhole(jobs.getRetention(), 60, 1, MAX_RETENTION_MINUTES),
                "The retention is whole minutes, from 1 to " + MAX_RETENTION_MINUTES);
    }

    private static boolean isWhole(com.google.protobuf.Duration time, int unit, long least, long most) {
        long count = time.getSeconds() / unit;
        return time.getNanos() == 0 && time.getSeconds() % unit == 0 && count >= least && count <= most;
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw Names.invalid(rule + ".");
        }
    }

    /** The subscribers are those that the wanted retention does not reach back to. */
    void plan(List<KnownSubscriber> outrun) {
        if (observed.jobs().isEmpty() && !observed.instances().isEmpty()) {
            draft.note("The source's login may not read the jobs' settings, so some may be as asked already.");
        }
        JobSettings now = observed.jobs().orElse(JobSettings.getDefaultInstance());
        capture(now);
        cleanup(now, outrun);
    }

    private void capture(JobSettings now) {
        Platform platform = observed.server().platform();
        List<String> arguments = new ArrayList<>();
        if (wanted.hasMaxTransactions() && wanted.getMaxTransactions() != now.getMaxTransactions()) {
            arguments.add("@maxtrans = " + wanted.getMaxTransactions());
        }
        if (wanted.hasMaxScans() && wanted.getMaxScans() != now.getMaxScans()) {
            arguments.add("@maxscans = " + wanted.getMaxScans());
        }
        if (wanted.hasPollingInterval() && !platform.hasAgent()) {
            draft.note("The polling interval is not set: " + platform + " captures every 20 seconds.");
        } else if (wanted.hasPollingInterval()
                && !(now.hasPollingInterval() && wanted.getPollingInterval().equals(now.getPollingInterval()))) {
            arguments.add("@pollinginterval = " + wanted.getPollingInterval().getSeconds());
        }
        if (arguments.isEmpty()) {
            return;
        }
        draft.add("Change the capture job.", change("capture", arguments));
        if (platform.hasAgent()) {
            draft.add("Stop the capture job, which reads its settings when it starts.", STOP);
            draft.add("Give Agent time to stop it.", "WAITFOR DELAY '00:00:02';");
            draft.add("Start the capture job, again if Agent says that it is still running.", START);
        }
    }

    private void cleanup(JobSettings now, List<KnownSubscriber> outrun) {
        long minutes = Jobs.minutes(wanted.getRetention());
        List<String> arguments = new ArrayList<>();
        if (wanted.hasRetention() && !wanted.getRetention().equals(now.getRetention())) {
            arguments.add("@retention = " + minutes);
        }
        if (wanted.hasThreshold() && wanted.getThreshold() != now.getThreshold()) {
            arguments.add("@threshold = " + wanted.getThreshold());
        }
        boolean shorter = wanted.hasRetention()
                && !observed.instances().isEmpty()
                && (!now.hasRetention() || minutes < Jobs.minutes(now.getRetention()));
        if (!arguments.isEmpty()) {
            draft.add(
                    "Change the cleanup job.",
                    change("cleanup", arguments),
                    shorter ? "The next cleanup deletes the changes that are over " + minutes + " minutes old." : "",
                    outrun,
                    false);
        }
    }

    private static String change(String job, List<String> arguments) {
        return "EXEC sys.sp_cdc_change_job @job_type = N'" + job + "', " + String.join(", ", arguments) + ";";
    }
}
