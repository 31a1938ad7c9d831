package dev.tailrace.system.groups;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;

/** Three worker processes that are killed and replaced while the rows of a table count up. */
final class Churn implements AutoCloseable {
    private static final int WORKERS = 3;
    private static final int KEYS = 24;

    private final Cluster cluster;
    private final String name;
    private final long seed;
    private final Random random;
    private final Path journal;
    private final List<Program> workers = new ArrayList<>();
    private int started;
    private int version;

    private record Entry(String lease, int key, int version) {}

    /** The table and the subscription have the name. */
    Churn(Cluster cluster, String name, long seed) throws IOException {
        this.cluster = cluster;
        this.name = name;
        this.seed = seed;
        random = new Random(seed);
        journal = Files.writeString(Program.file("journals", name + ".txt"), "");
        cluster.db.run("INSERT INTO " + name + " SELECT n, 0" + Database.numbers(KEYS));
    }

    void run(int kills) {
        while (workers.size() < WORKERS) {
            add();
        }
        for (int i = 0; i < kills; i++) {
            Program victim = workers.get(random.nextInt(WORKERS));
            int moment = version + 1 + random.nextInt(15);
            writeUntil(
                    victim + " to be at work",
                    () -> entries().stream()
                            .anyMatch(entry ->
                                    entry.version() >= moment && entry.lease().startsWith(victim.pid() + "/")));
            assertThat(workers).allMatch(Program::isAlive);
            victim.kill();
            workers.remove(victim);
            add();
        }
    }

    void check() throws IOException {
        await("the last version of each key")
                .pollInterval(Duration.ofMillis(200))
                .until(() -> entries().stream()
                                .filter(entry -> entry.version() == version)
                                .map(Entry::key)
                                .distinct()
                                .count()
                        == KEYS);
        Map<Integer, Integer> newest = new HashMap<>();
        Map<String, Integer> lastInLease = new HashMap<>();
        List<Entry> entries = entries();
        for (Entry entry : entries) {
            int reached = newest.getOrDefault(entry.key(), -1);
            assertThat(entry.version())
                    .as("%s with seed %d skips nothing", entry, seed)
                    .isLessThanOrEqualTo(reached + 1);
            newest.put(entry.key(), Math.max(reached, entry.version()));
            Integer last = lastInLease.put(entry.lease() + " " + entry.key(), entry.version());
            if (last != null) {
                assertThat(entry.version())
                        .as("%s with seed %d is in order", entry, seed)
                        .isEqualTo(last + 1);
            }
        }
        System.out.printf(
                "%d workers handled %d changes, and repeated %d%n",
                started, KEYS * (version + 1), entries.size() - KEYS * (version + 1));
    }

    private List<Entry> entries() throws IOException {
        String text = Files.readString(journal);
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> line.split(" "))
                .map(parts -> new Entry(parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2])))
                .toList();
    }

    private void writeUntil(String what, Callable<Boolean> condition) {
        await(what).pollInterval(Duration.ofMillis(50)).until(() -> {
            cluster.db.run("UPDATE " + name + " SET v = " + ++version);
            return condition.call();
        });
    }

    private void add() {
        List<String> replicas = new ArrayList<>(List.of(cluster.first.endpoint(), cluster.second.endpoint()));
        Collections.rotate(replicas, started++);
        workers.add(Program.java(
                "worker",
                List.of(
                        "-cp",
                        System.getProperty("java.class.path"),
                        JournalWorker.class.getName(),
                        name,
                        journal.toString(),
                        replicas.get(0),
                        replicas.get(1)),
                Map.of()));
    }

    @Override
    public void close() {
        workers.forEach(Program::kill);
    }
}
