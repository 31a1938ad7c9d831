package dev.tailrace.sandbox.cdc;

import dev.tailrace.sandbox.catalog.Context;
import dev.tailrace.sandbox.catalog.Database;
import dev.tailrace.sandbox.engine.Extension.Host;
import dev.tailrace.sandbox.types.Temporals;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Supplier;

/** Everything that Change Data Capture keeps for one database outside its tables. */
final class Capture {
    /** What a backup holds. */
    record Backup(String databaseName, Log log, Instances instances, Jobs.Settings settings, boolean hasJobs) {}

    final Database database;
    final Log log;
    final Instances instances;
    final Scanner scanner = new Scanner(this);
    final Jobs jobs;

    Capture(Host host, Database database) {
        this(host, database, new Backup(database.name(), new Log(), new Instances(), Jobs.Settings.DEFAULT, false));
    }

    Capture(Host host, Database database, Backup backup) {
        this.database = database;
        log = backup.log.copy();
        instances = backup.instances.copy();
        jobs = new Jobs(host, this, backup.settings);
    }

    Backup backup() {
        return new Backup(database.name(), log.copy(), instances.copy(), jobs.settings(), jobs.exist());
    }

    /** Commits a transaction and logs it. The caller holds the commit lock. */
    void commit(Context context, LocalDateTime began, List<Entry> entries, Runnable commit) {
        List<Entry> logged = entries.stream()
                .filter(entry -> !(entry instanceof Entry.OnCommit))
                .toList();
        long lsn = logged.isEmpty() ? 0 : log.flush();
        for (Entry entry : logged) {
            if (entry instanceof Entry.Enabled enabled
                    && database.table(enabled.instance().id()).isPresent()) {
                Metadata.setStart(context, enabled.instance(), Lsn.bytes(lsn));
            }
        }
        commit.run();
        if (!logged.isEmpty()) {
            log.append(new Log.Transaction(lsn, Temporals.toDatetime(began), now(context), logged));
        }
        for (Entry entry : entries) {
            if (entry instanceof Entry.OnCommit work) {
                work.action().run();
            }
        }
    }

    /** Logs a transaction that wrote to no table. */
    void log(Context context, Entry entry) {
        betweenCommits(() -> {
            commit(context, context.now(), List.of(entry), () -> {});
            return entry;
        });
    }

    <T> T betweenCommits(Supplier<T> work) {
        database.commitLock().lock();
        try {
            return work.get();
        } finally {
            database.commitLock().unlock();
        }
    }

    static LocalDateTime now(Context context) {
        return Temporals.toDatetime(context.now());
    }
}
