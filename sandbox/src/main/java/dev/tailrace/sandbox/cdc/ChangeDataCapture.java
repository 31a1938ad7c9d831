package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.engine.Extension;
import dev.tailrace.sandbox.engine.Extension.Ddl;
import dev.tailrace.sandbox.engine.Extension.Host;
import dev.tailrace.sandbox.engine.Extension.Write;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Adds Change Data Capture to an engine. */
public final class ChangeDataCapture implements Extension {
    private final ScheduledExecutorService scheduler =
            Executors.newSingleThreadScheduledExecutor(work -> Jobs.thread("sandbox-cleanup", work));
    private @Nullable Captures captures;

    @Override
    public void start(Host host) {
        captures = new Captures(host);
        Enabling.register(captures);
        Disabling.register(captures);
        JobProcedures.register(captures);
        Cleanup.register(captures);
        HelpProcedures.register(captures);
        LsnFunctions.register(captures);
        ScanHistory.register(captures);
        Preload.register(captures);
        Hosting.register(captures);
        var _ = scheduler.scheduleWithFixedDelay(
                () -> captures().all().forEach(capture -> capture.jobs.cleanUpIfDue()), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public void stop() {
        scheduler.shutdown();
        captures().all().forEach(capture -> capture.jobs.drop());
    }

    @Override
    public void beforeDdl(Context context, Ddl ddl) {
        if (context.database().tracked(ddl.table().id())) {
            TrackedDdl.before(context, captures().of(context.database()), ddl);
        }
    }

    @Override
    public void afterDdl(Context context, Ddl ddl) {
        if (context.database().tracked(ddl.table().id())) {
            TrackedDdl.after(context, captures().of(context.database()), ddl);
        }
    }

    @Override
    public void afterWrite(Context context, Write write) {
        if (context.database().tracked(write.table().id())) {
            Capture capture = captures().of(context.database());
            context.journal(LogRecords.journal(
                    capture.log, capture.instances.of(write.table().id()), write));
        }
    }

    @Override
    public void aroundCommit(Context context, LocalDateTime began, List<Object> journal, Runnable commit) {
        List<Entry> entries = journal.stream()
                .filter(Entry.class::isInstance)
                .map(Entry.class::cast)
                .toList();
        captures().of(context.database()).commit(context, began, entries, commit);
    }

    @Override
    public Object backup(Database database) {
        return captures().of(database).backup();
    }

    @Override
    public void restored(Database database, @Nullable Object state) {
        var backup = (Capture.Backup) Objects.requireNonNull(state);
        Host host = captures().host;
        var capture = new Capture(host, database, backup);
        captures().put(capture);
        if (backup.hasJobs() && database.name().equalsIgnoreCase(backup.databaseName())) {
            capture.jobs.create();
        }
    }

    @Override
    public boolean holdsLog(Database database) {
        return database.cdcEnabled() && !captures().of(database).log.oldest(1).isEmpty();
    }

    @Override
    public void dropped(Database database) {
        captures().remove(database);
    }

    private Captures captures() {
        return Objects.requireNonNull(captures);
    }
}
