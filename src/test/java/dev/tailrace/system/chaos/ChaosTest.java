package dev.tailrace.system.chaos;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.Delete;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Read;
import dev.tailrace.client.Row;
import dev.tailrace.client.SnapshotProgress;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceClient;
import dev.tailrace.client.Update;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.testing.Filter;
import dev.tailrace.testing.HistoryChecker;
import dev.tailrace.testing.Ledger;
import dev.tailrace.testing.Observation;
import dev.tailrace.testing.Promise;
import dev.tailrace.testing.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two replicas behind faulty networks are killed as they send transactions. {@code -Dchaos.kills=100} kills more. */
@ExtendWith(ShowLogs.class)
class ChaosTest {
    private static final int KILLS = Integer.getInteger("chaos.kills", 3);
    private static final List<String> TABLES = List.of("a", "b");
    /** Among this many large columns, a text of that many digits travels alone, so a transaction takes many batches. */
    private static final int LARGE_COLUMNS = 8;

    private static final int LARGE = 20_000;

    private final Random random = new Random(Long.getLong("chaos.seed", 1));
    private final Database db = SqlServer.shared().newDatabase();
    private final Map<List<Object>, Map<String, Object>> rows = new HashMap<>();
    private final List<List<Write>> transactions = new ArrayList<>();
    private int serial;

    private final class Replica implements AutoCloseable {
        final FaultyProxy back = new FaultyProxy(db.server());
        final Service.Builder settings = Service.of(new Source("shop", db).through(back));
        Service service = settings.start();
        final FaultyProxy front = new FaultyProxy(service);

        void restart() {
            service = settings.start();
            front.switchTo(service);
        }

        @Override
        public void close() {
            service.close();
            front.close();
            back.close();
        }
    }

    @Test
    void killsAndCutsLoseRepeatAndReorderNothing() {
        String spare = IntStream.range(1, LARGE_COLUMNS)
                .mapToObj(i -> ", spare" + i + " nvarchar(max)")
                .collect(Collectors.joining());
        TABLES.forEach(table -> db.track(table, "id int PRIMARY KEY, v int, doc nvarchar(max)" + spare));
        commit(20, 0);
        db.capture();
        db.startCapture();
        try (db;
                Replica one = new Replica();
                Replica other = new Replica();
                TailraceClient client = Service.clientOf(one.front.endpoint(), other.front.endpoint());
                Collector all = new Collector(client, SubscriptionRequest.of("shop", Start.earliest()));
                Collector onlyA = new Collector(
                        client, SubscriptionRequest.of("shop", Start.earliest()).withTables("a"));
                Collector copy = new Collector(client, SubscriptionRequest.of("shop", Start.snapshot()))) {
            copy.awaitBatch("cleared", batch -> !batch.cleared().isEmpty());
            for (int kill = 1; kill <= KILLS; kill++) {
                killDuringATransaction(List.of(one, other));
                check(all, TABLES);
                System.out.println(
                        "Kill " + kill + " of " + KILLS + ": " + all.changes().size() + " changes are right");
            }
            commit(3, 0);
            Lsn last = new Lsn(commitLsns().get(transactions.size() - 1));
            List.of(all, onlyA, copy).forEach(subscriber -> subscriber.awaitThrough(last));
            copy.awaitNextBatch("caught up", Batch::caughtUp);

            check(all, TABLES);
            check(onlyA, List.of("a"));
            check(copy, TABLES);
            assertThat(all.changes()).hasSize(ledger().entries().size());
            assertThat(all.interruptions()).isNotEmpty();
            assertThat(all.batches())
                    .as("batches that end inside a transaction")
                    .anyMatch(batch -> !batch.changes().isEmpty()
                            && batch.completeThrough()
                                            .orElseThrow()
                                            .compareTo(batch.changes()
                                                    .get(0)
                                                    .transaction()
                                                    .lsn())
                                    < 0);
        }
    }

    /** The victim is the first whose network has passed part of the transaction and is holding the rest. */
    private void killDuringATransaction(List<Replica> replicas) {
        Map<Replica, Integer> faults = new HashMap<>();
        for (Replica replica : replicas) {
            faults.put(replica, replica.front.faults());
            replica.front.holdAfter(2 * LARGE + random.nextInt(6 * LARGE));
            replica.back.cutAfter(random.nextInt(20 * LARGE));
        }
        commit(1 + random.nextInt(5), 0);
        commit(20, 5);
        Replica victim = await("a transaction to be held up")
                .until(
                        () -> replicas.stream()
                                .filter(replica -> replica.front.faults() > faults.get(replica))
                                .findFirst()
                                .orElse(null),
                        Objects::nonNull);
        victim.service.close();
        victim.front.cut();
        for (Replica replica : replicas) {
            replica.front.heal();
            replica.front.cutAfter(random.nextInt(20 * LARGE));
        }
        commit(1 + random.nextInt(5), 1);
        victim.restart();
    }

    private void commit(int statements, int largeOnes) {
        List<Write> writes = new ArrayList<>();
        String[] sql = new String[statements];
        for (int i = 0; i < statements; i++) {
            sql[i] = statement(i * largeOnes % statements < largeOnes, writes);
        }
        db.commit(sql);
        transactions.add(writes);
    }

    private String statement(boolean large, List<Write> writes) {
        String table = TABLES.get(random.nextInt(TABLES.size()));
        int id = random.nextInt(20);
        int target = random.nextInt(20);
        Map<String, Object> before = rows.remove(List.of(table, id));
        Map<String, Object> after = new HashMap<>(before == null ? Map.of("id", id, "doc", Write.Absent.NULL) : before);
        after.put("v", ++serial);
        if (large) {
            after.put("doc", "%08d".formatted(serial).repeat(LARGE / 8));
        }
        String doc = large ? "N'" + after.get("doc") + "'" : "NULL";
        String where = " WHERE id = " + id;
        String sql = "UPDATE %s SET v = %d%s".formatted(table, serial, large ? ", doc = " + doc : "");
        if (before == null) {
            writes.add(Write.insert(table, after));
            sql = "INSERT INTO %s (id, v, doc) VALUES (%d, %d, %s)".formatted(table, id, serial, doc);
        } else if (!large && random.nextInt(3) == 0) {
            writes.add(Write.delete(table, before));
            return "DELETE FROM " + table + where;
        } else if (target != id && !rows.containsKey(List.of(table, target))) {
            after.put("id", target);
            writes.addAll(List.of(Write.delete(table, before), Write.insert(table, after)));
            sql += ", id = " + target + where;
        } else {
            writes.add(Write.update(table, before, after));
            sql += where;
        }
        rows.put(List.of(table, after.get("id")), after);
        return sql;
    }

    /** There is one writer, so the server's commits are the workload's, in order. */
    private List<String> commitLsns() {
        return await("capture")
                .until(
                        () -> db.column(
                                "SELECT start_lsn FROM cdc.lsn_time_mapping WHERE tran_id <> 0x00 ORDER BY start_lsn"),
                        lsns -> lsns.size() == transactions.size());
    }

    private Ledger ledger() {
        Ledger ledger = new Ledger();
        List<String> lsns = commitLsns();
        for (int i = 0; i < lsns.size(); i++) {
            ledger.commit(lsns.get(i), transactions.get(i));
        }
        return ledger;
    }

    private void check(Collector subscriber, List<String> tables) {
        Map<String, Filter> filters = new HashMap<>();
        tables.forEach(table -> filters.put(table, Filter.NONE));
        List<Observation> seen = new ArrayList<>();
        String start = "";
        for (Batch batch : subscriber.batches()) {
            if (!batch.cleared().isEmpty()) {
                start = batch.completeThrough().orElseThrow().text();
            }
            batch.cleared().forEach(table -> seen.add(new Observation.Cleared(table.replace("dbo.", ""))));
            batch.changes().forEach(change -> seen.add(observe(change)));
            batch.completeThrough().ifPresent(lsn -> seen.add(new Observation.CompleteThrough(lsn.text())));
            if (batch.caughtUp()
                    || batch.snapshot()
                            .filter(progress -> progress.phase() == SnapshotProgress.Phase.CONSISTENT)
                            .isPresent()) {
                seen.add(new Observation.Consistent());
            }
        }
        String after = start;
        HistoryChecker.check(ledger(), new Promise(lsn -> lsn.compareTo(after) > 0, filters, false), seen);
    }

    private static Observation observe(Change change) {
        String table = change.schema().name();
        Map<String, Object> row = image(change.row());
        if (change instanceof Read) {
            return new Observation.Read(table, row);
        }
        Write write = change instanceof Update update
                ? new Write(table, Write.Kind.UPDATE, image(update.before()), row, Set.copyOf(update.changed()))
                : change instanceof Delete ? Write.delete(table, row) : Write.insert(table, row);
        return new Observation.Changed(
                change.transaction().lsn().text(), change.sequence().toString(), write);
    }

    private static Map<String, Object> image(Row row) {
        return Map.of(
                "id",
                row.getInt(0),
                "v",
                row.getInt(1),
                "doc",
                Objects.requireNonNullElse(row.get(2), Write.Absent.NULL));
    }
}
