package dev.tailrace.service.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.tailrace.service.position.Lsn;
import dev.tailrace.service.source.SourceOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One seeded run: two replicas of the real service on a fake database, a storm of writes, mishaps and fickle
 * subscribers, and then a calm in which everyone must catch up.
 */
final class Simulation {
    private static final int STORM_STEPS = 60;
    private static final Duration CALM = Duration.ofMinutes(2);

    final VirtualLoop loop = new VirtualLoop();
    final Cluster cluster = new Cluster(loop);
    final List<Replica> replicas = new ArrayList<>();
    final Dice dice;
    final Bug bug;
    /** What the run came across. */
    final Set<String> reached = new TreeSet<>();

    private final CaptureJob job = new CaptureJob(loop, cluster);
    private final List<Subscriber> subscribers = new ArrayList<>();
    private final Workload workload;
    private final boolean overtakes;
    private boolean stormy = true;

    Simulation(long seed, Bug bug) {
        this.bug = bug;
        dice = new Dice(seed);
        overtakes = seed % 11 == 0;
        workload = new Workload(dice, cluster);
    }

    boolean isStormy() {
        return stormy;
    }

    void run() {
        setUp();
        storm();
        calm();
        subscribers.forEach(Subscriber::check);
        loop.runFor(Duration.ofMillis(100));
        for (Replica replica : replicas) {
            assertThat(replica.limits.inFlight()).as("bytes in flight").isZero();
            reached.addAll(replica.link.calls.elementSet());
        }
    }

    private void setUp() {
        job.intervalMillis = dice.among(20, 100, 400);
        job.maxTransactions = dice.among(3, 500);
        job.idleEntryAfter = Duration.ofMillis(dice.among(300, 3_000));
        cluster.mapsDdl = !dice.oneIn(4);
        cluster.hasCommandIds = !dice.oneIn(6);
        for (int i = dice.below(4); i >= 0; i--) {
            cluster.create("t" + i, dice.pick(List.of(Design.values())));
        }
        for (String table : cluster.primary().tables.keySet()) {
            workload.commit();
            if (!dice.oneIn(8)) {
                cluster.enable(table);
            }
        }
        if (!dice.oneIn(6)) {
            cluster.captureAll();
        }
        cluster.replicate(cluster.primary().events);
        replicate(dice.among(10, 300));
        replicas.add(replica(false));
        replicas.add(replica(dice.oneIn(4)));
    }

    private void replicate(int everyMillis) {
        cluster.replicate(stormy ? dice.below(20) : 1_000);
        loop.after(everyMillis, () -> replicate(everyMillis));
    }

    private Replica replica(boolean usesSecondary) {
        Link link = new Link(loop, cluster, job);
        int latencyMicros = dice.among(200, 2_000, 15_000);
        link.latency = () -> Duration.ofNanos(1_000L * (1 + dice.below(stormy ? latencyMicros : 200)));
        link.catalogs = new Catalogs(dice.oneIn(2));
        link.sessions = bug::open;
        link.pageRows = dice.among(1, 2, 3, 7, 1_000, 1_000);
        link.inlineCharacters = dice.among(20, 1_000);
        link.mayReadScans = dice.oneIn(2);
        link.usesSecondary = usesSecondary;
        int segmentBytes = dice.among(1, 400, 3_000, 1 << 20);
        SourceOptions options = new SourceOptions(
                Duration.ofMillis(50),
                Duration.ofMillis(500),
                Duration.ofSeconds(dice.among(2, 60)),
                dice.among(segmentBytes > 400 ? 4 * segmentBytes : 1, 10_000 + 4 * segmentBytes, 1 << 24),
                segmentBytes,
                dice.among(0, 0, 0, 200));
        return new Replica(link, options, dice.among(200, 1_000, 1 << 20));
    }

    private void storm() {
        Mishaps mishaps = new Mishaps(dice, cluster, job, Lists.transform(replicas, replica -> replica.link));
        // Compiling a predicate takes longer than a whole run.
        boolean usesPredicates = dice.oneIn(25);
        int mishapOdds = dice.among(3, 8, 20);
        if (overtakes) {
            mishaps.overtakeANewTable();
        }
        for (int step = 0; step < STORM_STEPS; step++) {
            if (subscribers.size() < 5 && dice.oneIn(step < 3 ? 2 : 12)) {
                subscribers.add(new Subscriber(
                        "s" + subscribers.size(), this, new Wish(dice, cluster, loop.now(), usesPredicates)));
            }
            if (dice.oneIn(mishapOdds)) {
                mishaps.strike();
            } else {
                workload.commit();
            }
            cluster.hasCommandIds |= dice.oneIn(30);
            loop.runFor(Duration.ofMillis(dice.among(0, 0, 3, 20, 50, 150)));
        }
        mishaps.stop();
    }

    private void calm() {
        loop.runFor(Duration.ofMillis(1_100));
        stormy = false;
        cluster.leap();
        cluster.primary().tables.forEach((name, table) -> {
            if (table.instances.isEmpty()) {
                cluster.enable(name);
            }
        });
        Lsn last = cluster.commit(sql -> sql.insert("t0", -1, Map.of("v", 9L)));
        loop.runUntil(() -> subscribers.stream().allMatch(subscriber -> subscriber.isSettled(last)), CALM);
        assertThat(subscribers).as("those that caught up").allMatch(subscriber -> subscriber.isSettled(last));
    }
}
