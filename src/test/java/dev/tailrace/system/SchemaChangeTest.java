package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Position;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.SystemTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tables change shape under subscribers who never restart. */
class SchemaChangeTest extends SystemTest {
    @Test
    void anAddedColumnIsReportedUncapturedAndItsDdlArrivesInPlace() {
        db.track("t");
        Collector live = follow(earliest()).awaitCaughtUp();

        Lsn head = db.capture("INSERT t VALUES (1, 0)", "ALTER TABLE t ADD extra int", "INSERT t VALUES (2, 0, 9)");

        assertThat(show(live.awaitThrough(head))).containsExactly("insert t [1, 0]", "insert t [2, 0]");
        assertThat(live.changes().get(1).schema().uncapturedColumns()).containsExactly("extra");
        for (Collector subscriber : List.of(live, drain(earliest()))) {
            assertThat(subscriber.batches().stream()
                            .flatMap(batch -> Stream.concat(
                                    batch.ddl().stream()
                                            .map(ddl -> ddl.command().strip()),
                                    show(batch.changes()).stream())))
                    .containsExactly("insert t [1, 0]", "ALTER TABLE t ADD extra int", "insert t [2, 0]");
        }
        assertThat(drain(after(live.changes().get(1).position())).batches())
                .flatExtracting(Batch::ddl)
                .isEmpty();
    }

    @Test
    void aDroppedColumnKeepsItsOldValuesAndIsUnavailableFromThen() {
        db.track("t");
        Collector live = follow(earliest()).awaitCaughtUp();

        Lsn head = db.capture(
                "INSERT t VALUES (1, 5), (2, NULL)",
                "ALTER TABLE t DROP COLUMN v",
                "INSERT t VALUES (3)",
                "ALTER TABLE t ADD v int",
                "INSERT t VALUES (4, 6)");

        assertThat(show(live.awaitThrough(head)))
                .containsExactly("insert t [1, 5]", "insert t [2, NULL]", "insert t [3, ?]", "insert t [4, ?]")
                .isEqualTo(show(read(earliest())));
    }

    @Test
    void aRetypedColumnArrivesWholeInItsNewType() {
        db.track("t", "id int PRIMARY KEY, v int, name varchar(5)");
        db.capture("INSERT t VALUES (1, 5, 'short')");
        Collector live = follow(earliest()).awaitCaughtUp();

        Lsn head = db.capture(
                "ALTER TABLE t ALTER COLUMN v decimal(20, 2)",
                "ALTER TABLE t ALTER COLUMN name nvarchar(max)",
                "INSERT t VALUES (2, 12345678901234.56, N'длинное имя')");

        assertThat(show(live.awaitThrough(head)))
                .containsExactly("insert t [1, 5, short]", "insert t [2, 12345678901234.56, длинное имя]");
        assertThat(show(read(earliest()))).startsWith("insert t [1, 5.00, short]");
    }

    @Test
    void aRenamedTableIsFollowedLiveAndAcrossAReconnect() {
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        Position away = drain(earliest().withTables("t")).position();
        FaultyProxy line = closeLater(new FaultyProxy(service));
        Collector live = follow(line, earliest().withTables("t")).awaitCaughtUp();

        live.awaitThrough(db.capture("EXEC sp_rename 't', 'u'", "INSERT u VALUES (2, 0)"));
        line.cut();
        Lsn head = db.capture("INSERT u VALUES (3, 0)");

        assertThat(show(live.awaitThrough(head)))
                .containsExactly("insert t [1, 0]", "insert u [2, 0]", "insert u [3, 0]");
        assertThat(live.interruptions()).isNotEmpty();
        assertThat(ids(read(after(away).withTables("t")))).containsExactly(2, 3);
    }

    @Test
    void aSecondInstanceTakesOverAtItsStartWithOneSchemaSwitch() {
        db.track("t");
        db.run("DECLARE @n int = 1; WHILE @n <= 2000 BEGIN INSERT t VALUES (@n, 0); SET @n = @n + 1; END");
        Collector live = follow(earliest());
        db.run("ALTER TABLE t ADD extra int");
        db.enable("t", "@capture_instance = 't_v2'");
        range(2_001, 2_010).forEach(id -> db.run("INSERT t VALUES (" + id + ", 0, 9)"));
        Lsn head = db.capture();

        List<Change> all = live.awaitThrough(head);

        assertThat(ids(all)).isEqualTo(range(1, 2_010));
        assertThat(all.subList(0, 2_000)).extracting(SchemaChangeTest::instance).containsOnly("dbo_t");
        assertThat(all.subList(2_000, 2_010))
                .extracting(SchemaChangeTest::instance)
                .containsOnly("t_v2");
        for (int seen = 1_996; seen < 2_004; seen++) {
            End window = End.through(all.get(seen + 2).transaction().lsn());
            assertThat(show(read(after(all.get(seen - 1).position()).until(window))))
                    .isEqualTo(show(all.subList(seen, seen + 3)));
        }

        Lsn mark = all.get(2_004).transaction().lsn();
        db.cleanUp("dbo_t", mark);
        db.cleanUp("t_v2", mark);
        assertThat(show(read(earliest()))).isEqualTo(show(all.subList(2_004, 2_010)));

        db.disable("t", "dbo_t");
        assertThat(ids(live.awaitThrough(db.capture("INSERT t VALUES (2011, 0, 9)"))))
                .isEqualTo(range(1, 2_011));
    }

    @Test
    void aPinnedInstanceIsReadThoughANewerOneExists() {
        db.track("pinned");
        db.run("ALTER TABLE pinned ADD extra int");
        db.enable("pinned", "@capture_instance = 'pinned_v2'");
        db.capture("INSERT pinned VALUES (1, 0, 9)");

        assertThat(show(read(earliest()))).containsExactly("insert pinned [1, 0]");

        db.disable("pinned", "dbo_pinned");
        assertRefused(earliest(), "TABLE_UNREADABLE").contains("pin", "dbo_pinned");
    }

    private static String instance(Change change) {
        return change.schema().captureInstance();
    }
}
