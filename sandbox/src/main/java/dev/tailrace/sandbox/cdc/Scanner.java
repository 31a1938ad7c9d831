package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import java.time.LocalDateTime;
import java.util.List;

/** Reads a database's log, one scan at a time. */
final class Scanner {
    private static final long IDLE_SECONDS = 300;

    final ScanHistory history = new ScanHistory();
    private final Capture capture;

    Scanner(Capture capture) {
        this.capture = capture;
    }

    /** Scans until one scan finds nothing, or the limit is reached. */
    void scan(Context context, long maxTransactions, long maxScans) {
        for (long scans = 0; scans < maxScans; scans++) {
            if (!scanOnce(context, maxTransactions)) {
                return;
            }
        }
    }

    /** Each scan is one transaction. One that fails leaves the log as it was, for the next to try again. */
    private synchronized boolean scanOnce(Context context, long maxTransactions) {
        LocalDateTime started = Capture.now(context);
        List<Log.Transaction> batch = capture.betweenCommits(() -> capture.log.oldest(maxTransactions));
        try {
            if (batch.isEmpty()) {
                history.empty(started);
                return logIdleEntryIfDue(context, started);
            }
            ScanHistory.Totals totals = context.atomically(() -> {
                long through = batch.getLast().lsn();
                context.journal(new Entry.OnCommit(() -> capture.log.truncateThrough(through)));
                return new Scan(context, capture.instances).write(batch);
            });
            history.finished(started, Capture.now(context), batch, totals);
            return true;
        } catch (SqlError error) {
            history.failed(started, error);
            throw error;
        }
    }

    private boolean logIdleEntryIfDue(Context context, LocalDateTime now) {
        boolean due = !capture.instances.isEmpty()
                && !(Metadata.newest(context, "tran_end_time") instanceof LocalDateTime newest
                        && !newest.plusSeconds(IDLE_SECONDS).isBefore(now));
        if (due) {
            capture.log(context, new Entry.Idle());
        }
        return due;
    }

    /** A scan commits by itself, which it cannot do inside a caller's transaction. */
    static void requireNoTransaction(Context context) {
        if (Sql.value(context, "SELECT @@TRANCOUNT") instanceof Number open && open.intValue() > 0) {
            throw new SqlError(574, "The log cannot be scanned inside a user transaction.");
        }
    }
}
