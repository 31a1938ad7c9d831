package dev.tailrace.client.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of SQL Server's capture and cleanup jobs. In a change, null leaves a setting as it is.
 *
 * @param maxTransactions in one scan of the log
 * @param maxScans before the capture job sleeps for the polling interval
 * @param threshold the rows that one statement of the cleanup deletes
 */
public record JobSettings(
        @Nullable Integer maxTransactions,
        @Nullable Integer maxScans,
        @Nullable Duration pollingInterval,
        @Nullable Duration retention,
        @Nullable Long threshold) {
    public static final JobSettings NONE = new JobSettings(null, null, null, null, null);

    public JobSettings withRetention(Duration time) {
        return new JobSettings(maxTransactions, maxScans, pollingInterval, time, threshold);
    }
}
