package dev.tailrace.service.simulation;

import dev.tailrace.service.position.Lsn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What befalls a database and the ways to it. Each run has only some kinds, so that subscribers get far in most. */
final class Mishaps {
    private final Dice dice;
    private final VirtualLoop loop;
    private final Cluster cluster;
    private final CaptureJob job;
    private final List<Link> links;
    private final List<Runnable> kinds = new ArrayList<>();
    private final int firstRestorePoint;
    private final boolean cleansUp;
    private boolean over;

    Mishaps(Dice dice, Cluster cluster, CaptureJob job, List<Link> links) {
        this.dice = dice;
        this.cluster = cluster;
        this.job = job;
        this.links = links;
        loop = links.get(0).loop;
        firstRestorePoint = cluster.primary().events;
        cleansUp = dice.oneIn(3);
        allow(2, () -> onTable(this::switchInstance));
        allow(3, () -> onTable(cluster::addColumn));
        allow(4, () -> onTable(this::interrupt));
        allow(8, () -> onTable(this::recreate));
        allow(6, () -> onTable(cluster::rename));
        allow(8, this::restore);
        allow(3, this::cutLink);
        allow(3, () -> onTable(this::lock));
        allow(4, this::pauseCapture);
        allow(8, () -> dice.pick(links).usesSecondary ^= true);
        if (cleansUp) {
            kinds.add(this::cleanUp);
            links.forEach(link -> link.beforeCall = this::during);
        }
    }

    private void allow(int oneRunIn, Runnable kind) {
        if (dice.oneIn(oneRunIn)) {
            kinds.add(kind);
        }
    }

    void strike() {
        if (!kinds.isEmpty()) {
            dice.pick(kinds).run();
        }
    }

    /**
     * Subscribers meet a table that capture has not reached, and are kept away while it is renamed and cleaned up. Chance
     * alone hardly ever brings all of that together.
     */
    void overtakeANewTable() {
        String table = dice.pick(cluster.primary().tables.keySet());
        job.running = false;
        disable(table);
        cluster.enable(table);
        loop.after(dice.among(100, 400), () -> links.forEach(link -> link.down = true));
        loop.after(1_600, () -> {
            cluster.rename(table);
            cluster.writeIdleEntry();
            cluster.raiseMarks(cluster.primary().head().lsn(), instance -> true);
            cluster.purge();
            job.running = true;
            links.forEach(link -> link.down = false);
        });
    }

    /** What has begun still runs its course. */
    void stop() {
        over = true;
    }

    private void during(String call) {
        if (!over && dice.oneIn(call.endsWith("changes") ? 60 : 400)) {
            cleanUp();
        }
    }

    private void onTable(Consumer<String> action) {
        action.accept(dice.pick(cluster.primary().tables.keySet()));
    }

    private int instances(String table) {
        return cluster.primary().table(table).instances.size();
    }

    private void switchInstance(String table) {
        if (instances(table) < 2) {
            cluster.enable(table);
        } else {
            cluster.disable(table, dice.below(2));
        }
    }

    private void interrupt(String table) {
        disable(table);
        enableSoon(table);
    }

    private void disable(String table) {
        while (instances(table) > 0) {
            cluster.disable(table, 0);
        }
    }

    private void recreate(String table) {
        cluster.recreate(table);
        enableSoon(table);
    }

    private void enableSoon(String table) {
        loop.after(dice.among(0, 30, 400), () -> {
            if (instances(table) == 0) {
                cluster.enable(table);
            }
        });
    }

    private void cleanUp() {
        Server primary = cluster.primary();
        if (primary.mapping.isEmpty()) {
            return;
        }
        int only = dice.oneIn(2) ? 0 : dice.pick(primary.instances().toList()).id;
        Lsn mark = dice.oneIn(3) ? primary.head().lsn() : dice.pick(primary.mapping.keySet());
        cluster.raiseMarks(mark, instance -> only == 0 || instance.id == only);
        if (dice.oneIn(2)) {
            cluster.purge();
        } else {
            loop.after(dice.below(50), cluster::purge);
        }
    }

    private void restore() {
        if (cluster.histories().size() < 3) {
            cluster.restore(Math.max(firstRestorePoint, cluster.primary().events - dice.below(30)));
        }
    }

    private void cutLink() {
        Link link = dice.pick(links);
        link.down = true;
        loop.after(dice.among(3, 50, 1_500), () -> link.down = false);
    }

    private void lock(String table) {
        links.forEach(link -> link.locked.add(table));
        loop.after(dice.among(50, 800), () -> links.forEach(link -> link.locked.remove(table)));
    }

    private void pauseCapture() {
        job.running = false;
        loop.after(dice.among(300, 1_500), () -> job.running = true);
    }
}
