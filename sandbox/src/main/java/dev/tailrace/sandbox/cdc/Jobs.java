package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.api.SqlError;
import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Platform;
import dev.tailrace.sandbox.engine.Extension.Host;
import java.lang.System.Logger.Level;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A database's capture and cleanup jobs, as SQL Server Agent runs them. */
final class Jobs {
    private static final System.Logger LOG = System.getLogger(Jobs.class.getName());
    private static final int CLEANUP_HOUR = 2;
    private static final long AZURE_SECONDS = 20;
    /** How often a job with no polling interval scans a quiet log, or tries again after a failure. */
    private static final long QUIET_MILLIS = 100;

    /** The polling interval is in seconds and the retention in minutes. */
    record Settings(
            long maxTransactions,
            long maxScans,
            boolean continuous,
            long pollingInterval,
            long retention,
            long threshold) {
        static final Settings DEFAULT = new Settings(500, 10, true, 5, 4320, 5000);
    }

    /** One run of the capture job, which keeps the settings that it started with. */
    private record Run(Settings settings, CountDownLatch stop, CompletableFuture<Boolean> ended) {}

    private final Host host;
    private final Capture capture;
    private volatile Settings settings;
    private volatile boolean exist;
    private volatile LocalDate cleanedFor;
    private @Nullable Run run;

    Jobs(Host host, Capture capture, Settings settings) {
        this.host = host;
        this.capture = capture;
        this.settings = settings;
        cleanedFor = cleanupDay();
    }

    Settings settings() {
        return settings;
    }

    void change(Settings changed) {
        settings = changed;
    }

    boolean exist() {
        return exist;
    }

    synchronized void create() {
        if (!exist) {
            exist = true;
            cleanedFor = cleanupDay();
            followAgent();
        }
    }

    /** The capture job starts and stops with Agent. Returns what waits for a scan under way to end. */
    synchronized Runnable followAgent() {
        if (!host.agent().get()) {
            return stop();
        }
        if (exist && !running()) {
            start();
        }
        return () -> {};
    }

    synchronized void drop() {
        exist = false;
        settings = Settings.DEFAULT;
        stop();
    }

    synchronized boolean running() {
        return run != null && !run.ended.isDone();
    }

    synchronized void start() {
        var started = new Run(settings, new CountDownLatch(1), new CompletableFuture<>());
        run = started;
        thread("sandbox-capture-" + capture.database.name(), () -> work(started))
                .start();
    }

    /** Returns what waits for the scan under way to end. */
    synchronized Runnable stop() {
        Run stopping = run;
        if (stopping == null) {
            return () -> {};
        }
        run = null;
        stopping.stop.countDown();
        capture.log.wake();
        return stopping.ended::join;
    }

    private void work(Run job) {
        boolean scheduler = host.platform() == Platform.AZURE_SQL;
        try {
            do {
                Settings limits = scheduler ? settings : job.settings;
                long pause = scheduler ? AZURE_SECONDS : limits.pollingInterval;
                boolean scanned =
                        attempt(context -> capture.scanner.scan(context, limits.maxTransactions, limits.maxScans));
                if (!limits.continuous) {
                    return;
                }
                if (pause == 0 && scanned && job.stop.getCount() > 0) {
                    capture.log.awaitCommit(QUIET_MILLIS);
                } else if (job.stop.await(Math.max(1000 * pause, QUIET_MILLIS), TimeUnit.MILLISECONDS)) {
                    return;
                }
            } while (job.stop.getCount() > 0);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            job.ended.complete(true);
        }
    }

    /** Cleanup runs when the server's clock passes 02:00. */
    void cleanUpIfDue() {
        LocalDate day = cleanupDay();
        if (exist && host.agent().get() && day.isAfter(cleanedFor)) {
            attempt(context -> Cleanup.expired(context, capture));
        }
        cleanedFor = day;
    }

    private LocalDate cleanupDay() {
        return host.now().minusHours(CLEANUP_HOUR).toLocalDate();
    }

    private boolean attempt(Consumer<Context> step) {
        try {
            return host.run(capture.database, context -> {
                step.accept(context);
                return true;
            });
        } catch (RuntimeException e) {
            // A failed scan shows in sys.dm_cdc_errors, which is where SQL Server reports it.
            LOG.log(e instanceof SqlError || !exist ? Level.DEBUG : Level.WARNING, "A job step failed", e);
            return false;
        }
    }

    static Thread thread(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
