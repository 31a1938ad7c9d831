package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.replay;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.Database.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.client.SnapshotProgress;
import dev.tailrace.client.Start;
import dev.tailrace.client.TableSelection;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.SystemTest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Existing rows, then changes: applied as upserts and deletes, they make a copy of the table. */
class SnapshotTest extends SystemTest {
    @Test
    void aSnapshotClearsCopiesReportsProgressAndThenFollows() {
        db.create("t", ID_AND_V);
        db.run("INSERT t SELECT n, n" + numbers(100));
        db.enable("t");
        db.startCapture();

        Collector snapshot = follow(from(Start.snapshot())).awaitCaughtUp();
        db.run("DELETE t WHERE id = 1");

        assertThat(ids(snapshot.awaitChanges(101).subList(0, 100))).isEqualTo(range(1, 100));
        assertThat(show(snapshot.changes())).endsWith("read t [100, 100]", "delete t [1, 1]");
        assertThat(snapshot.batches()).flatExtracting(Batch::cleared).containsExactly("dbo.t");
        assertThat(progress(snapshot))
                .endsWith(new SnapshotProgress(SnapshotProgress.Phase.CONSISTENT, 100, 100))
                .extracting(SnapshotProgress::phase)
                .isSorted();
    }

    @Test
    void aClientThatDiesInsideASnapshotGetsTheRestOnResume() {
        db.track("t");
        db.capture("INSERT t SELECT n, 0" + numbers(5_000));
        Position after2000 = copy(from(Start.snapshot())).changes().get(1_999).position();

        Collector rest = copy(after(after2000));

        assertThat(ids(rest.changes())).isEqualTo(range(2_001, 5_000));
        assertThat(rest.batches()).flatExtracting(Batch::cleared).isEmpty();
    }

    @Test
    void everyKindOfKeyResumesInTheServersOwnOrder() {
        Map<String, String> keys = new LinkedHashMap<>();
        keys.put("varchar(10) COLLATE SQL_Latin1_General_CP1_CI_AS", "'a-c' | 'ab' | 'a-b' | 'AD' | '-z' | 'a' | ''");
        keys.put("nvarchar(10)", "N'é' | N'Z' | N'a-c' | N'ab' | N'ж'");
        keys.put(
                "uniqueidentifier",
                "'ff000000-0000-0000-0000-000000000001' | '00000000-0000-0000-0000-800000000000'"
                        + " | '00000000-0000-0000-ff00-000000000001'");
        keys.put("datetime", "'2027-01-02T00:00:00.003' | '2027-01-02T00:00:00.007' | '2027-01-02T00:00:00.010'");
        keys.put("datetime2(7)", "'0001-01-01T00:00:00.0000001' | '0001-01-01T00:00:00.0000002' | '9999-12-31'");
        keys.put(
                "datetimeoffset(0)",
                "'2027-01-02T12:00:00+14:00' | '2027-01-02T01:00:00-08:00' | '2027-01-02T02:00:00Z'");
        keys.put("decimal(38, 10)", "-0.0000000001 | 0 | 1000 | 1234567890123456789012345678.9012345678");
        keys.put("varbinary(4)", "0xFF | 0x7F | 0x80 | 0x0001");
        List<String> expected = new ArrayList<>();
        keys.forEach((type, samples) -> {
            String table = "t" + (100 + expected.size());
            String order = type.startsWith("date") ? "part, k DESC" : "part, k";
            db.track(table, "id int IDENTITY, part int, k " + type + ", PRIMARY KEY (" + order + ")");
            for (String key : samples.split(" \\| ", -1)) {
                db.run("INSERT %s (part, k) VALUES (2, %2$s), (1, %2$s)".formatted(table, key));
            }
            db.column("SELECT id FROM " + table + " ORDER BY " + order).forEach(id -> expected.add(table + " " + id));
        });
        db.capture();
        db.startCapture();

        List<Change> all = read(from(Start.snapshot()));

        assertThat(rows(all)).isEqualTo(expected);
        List<Collector> resumed = IntStream.range(0, all.size() / 2)
                .mapToObj(pair -> follow(after(all.get(2 * pair).position()).until(End.caughtUp())))
                .toList();
        for (int pair = 0; pair < resumed.size(); pair++) {
            assertThat(rows(resumed.get(pair).awaitEnd().changes()))
                    .isEqualTo(expected.subList(2 * pair + 1, expected.size()));
        }
    }

    @Test
    void aCopyIsCalledConsistentOnlyOnceCaptureHasPassedWhatItRead() {
        db.track("t");
        db.capture();
        db.run("INSERT t SELECT n, 0" + numbers(100), "UPDATE t SET v = 1 WHERE id <= 50", "DELETE t WHERE id > 90");
        Collector snapshot = follow(from(Start.snapshot()).until(End.caughtUp()));
        snapshot.awaitBatch(
                "copied",
                batch -> batch.snapshot()
                        .filter(progress -> progress.phase() == SnapshotProgress.Phase.COPIED)
                        .isPresent());
        snapshot.awaitNextBatch("a heartbeat", Batch::isHeartbeat);
        assertThat(progress(snapshot)).extracting(SnapshotProgress::phase).endsWith(SnapshotProgress.Phase.COPIED);

        db.startCapture();

        assertThat(snapshot.awaitEnd().changes()).hasSize(90 + 100 + 50 + 10);
        assertThat(replay(snapshot.changes())).containsExactlyInAnyOrderElementsOf(db.rows("SELECT id, v FROM t"));
    }

    @Test
    void copiesConvergeUnderWritesKeyUpdatesAndDisconnects() {
        db.track("t", ID_AND_V + ", filler char(1000)");
        db.capture("INSERT t SELECT n, n % 10, 'x'" + numbers(5_000));
        db.startCapture();
        FaultyProxy line = closeLater(new FaultyProxy(service));
        line.cutAfter(2_500_000);
        Collector whole = follow(line, from(Start.snapshot()));
        Collector part = follow(
                line, from(Start.snapshot()).withTables(TableSelection.of("t").where("v < 5")));

        Random random = new Random(5);
        for (int step = 1; step <= 100; step++) {
            String row = " WHERE id = " + random.nextInt(5_000);
            db.run(
                    switch (step % 4) {
                        case 0 -> "DELETE t" + row;
                        case 1 -> "UPDATE t SET id = -id" + row;
                        default -> "UPDATE t SET v = 9 - v" + row;
                    });
        }
        whole.awaitCaughtUp();
        part.awaitCaughtUp();
        db.stopCapture();
        Lsn head = db.capture();

        assertThat(Set.copyOf(replay(whole.awaitThrough(head)))).isEqualTo(Set.copyOf(db.rows("SELECT * FROM t")));
        assertThat(Set.copyOf(replay(part.awaitThrough(head))))
                .isEqualTo(Set.copyOf(db.rows("SELECT * FROM t WHERE v < 5")));
        assertThat(line.faults()).isOne();
    }

    @Test
    void aTableIsAddedToASubscriptionByASnapshotOfItAlone() {
        db.track("a");
        db.track("b");
        db.capture("INSERT a VALUES (1, 0)", "INSERT b VALUES (2, 0)");
        Position position = drain(earliest().withTables("a")).position();
        db.capture("INSERT a VALUES (3, 0)");

        Collector widened = copy(after(position).withTables("a", "b").withSnapshotTables("b"));

        assertThat(show(widened.changes())).containsExactlyInAnyOrder("insert a [3, 0]", "read b [2, 0]");
    }

    @Test
    void aRestoreIsNoticedInsideASnapshotThoughTheStreamHadNotMoved() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0), (2, 0), (3, 0)");
        String backup = db.backUp("early");
        db.run("UPDATE t SET v = 1");
        Collector snapshot = follow(from(Start.snapshot()));
        Position inside = snapshot.awaitChanges(3).get(0).position();
        snapshot.close();

        db.restore(backup);

        assertRefused(after(inside), "HISTORY_DIVERGED").contains("restored");
    }

    @Test
    void aTableNeedsAKeyOfItsOwnOrFromTheSettings() {
        db.track("keyless", "code int");
        db.track("keyed", "v int, code int NOT NULL");
        db.capture("INSERT keyed VALUES (0, 2), (0, 1)");

        assertRefused(from(Start.snapshot()), "KEY_REQUIRED").contains("dbo.keyless", "primary key");
        assertRefused(earliest().withNetChanges(), "KEY_REQUIRED").contains("dbo.keyless");
        assertThat(copy(from(Start.snapshot()).withTables("keyed")).changes())
                .extracting(Change::key)
                .containsExactly("1", "2");
    }

    private static List<String> rows(List<Change> changes) {
        return changes.stream()
                .map(change -> change.schema().name() + " " + change.row().getInt("id"))
                .toList();
    }

    private static List<SnapshotProgress> progress(Collector collector) {
        return collector.batches().stream()
                .flatMap(batch -> batch.snapshot().stream())
                .toList();
    }
}
