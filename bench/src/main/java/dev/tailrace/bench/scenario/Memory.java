package dev.tailrace.bench.scenario;

import dev.tailrace.bench.Bench;
import dev.tailrace.bench.process.Jvm;
import dev.tailrace.bench.side.Tailrace;
import dev.tailrace.bench.source.Database;
import dev.tailrace.bench.source.History;
import dev.tailrace.bench.source.Traffic;
import dev.tailrace.bench.tally.Job;

/** Resident size beside Debezium's, and what the service holds for a crowd. A side that runs out of heap exits. */
final class Memory {
    private static final int STALLED = 200;
    private static final int LIVE = 800;

    private Memory() {}

    static void run(Bench bench) throws Exception {
        int changes = bench.size(1_000_000, 100_000);
        try (Database database = bench.database()) {
            bench.compare(database, "memory-resident", "MB", 1, side -> {
                side.follow(database, 1, Job.EMPTY);
                side.receive(database.backlog(changes, Backlog.PER_TRANSACTION), 1);
                return side.process().peakResidentMegabytes();
            });
        }
        try (Database database = bench.database();
                Tailrace tailrace = bench.tailraceForCrowd(database, Soak.TRACK_DIRECT_MEMORY)) {
            History history = History.write(database, changes, STALLED, changes / STALLED / 500 * 300);
            tailrace.stall(database, history.starts());
            tailrace.follow(database, LIVE, Job.EMPTY);
            tailrace.receive(Traffic.write(database, 100, bench.size(20, 3)).written(), LIVE);
            Jvm service = tailrace.process();
            bench.report().figure("memory-crowd-live-heap", service.liveHeapMegabytes(), "MB");
            bench.report().figure("memory-crowd-direct", service.directMegabytes(), "MB");
            bench.report().figure("memory-crowd-peak-resident", service.peakResidentMegabytes(), "MB");
        }
    }
}
