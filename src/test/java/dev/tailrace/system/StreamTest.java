package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.range;
import static dev.tailrace.system.harness.Changes.replay;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.ID_AND_V;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.tailrace.client.Change;
import dev.tailrace.client.Column;
import dev.tailrace.client.LogPoint;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.Start;
import dev.tailrace.client.TableSchema;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.Transaction;
import dev.tailrace.client.Update;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Session;
import dev.tailrace.system.harness.SystemTest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a change holds, and the order that changes come in. */
class StreamTest extends SystemTest {
    @Test
    void aLiveSubscriberGetsInsertsPairedUpdatesAndDeletes() {
        db.track("t");
        db.startCapture();
        Collector live = follow(earliest()).awaitCaughtUp();

        db.run("INSERT t VALUES (1, 10)", "UPDATE t SET v = NULL", "DELETE t");

        assertThat(show(live.awaitChanges(3)))
                .containsExactly("insert t [1, 10]", "update t [1, 10] [1, NULL]", "delete t [1, NULL]");
        assertThat(((Update) live.changes().get(1)).changed()).containsExactly("v");
        assertThat(live.changes()).extracting(Change::sequence).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aTransactionThatAlternatesBetweenTablesAlternatesInTheStream() {
        db.track("a");
        db.track("b");
        db.commit(IntStream.rangeClosed(1, 10)
                .mapToObj(id -> "INSERT %s VALUES (%d, 0)".formatted(id % 2 == 0 ? "a" : "b", id))
                .toArray(String[]::new));
        db.capture();

        assertThat(ids(read(earliest()))).isEqualTo(range(1, 10));
    }

    @Test
    void transactionsComeInCommitOrderAndRolledBackOnesNever() {
        db.track("a");
        db.track("b");
        Session slow = closeLater(db.server().connect(db.name()));
        slow.run("BEGIN TRANSACTION; INSERT a VALUES (2, 0)");
        db.run("INSERT b VALUES (1, 0)", "BEGIN TRANSACTION; INSERT b VALUES (9, 0); ROLLBACK");
        slow.run("COMMIT");
        db.capture();

        assertThat(ids(read(earliest()))).containsExactly(1, 2);
    }

    @Test
    void changesCarryTheirTransactionsIdAndTimes() {
        db.track("t");
        db.commit("INSERT t VALUES (1, 0)", "WAITFOR DELAY '00:00:00.050'", "INSERT t VALUES (2, 0)");
        Instant committed = db.now();
        db.capture();

        List<Change> changes = read(earliest());

        Transaction transaction = changes.get(0).transaction();
        assertThat(changes).extracting(Change::transaction).containsExactly(transaction, transaction);
        assertThat(db.column("SELECT tran_id FROM cdc.lsn_time_mapping WHERE start_lsn = " + transaction.lsn()))
                .containsExactly(transaction.id());
        assertThat(transaction.beginTime()).isBefore(transaction.commitTime());
        assertThat(transaction.commitTime()).isCloseTo(committed, within(2, ChronoUnit.MINUTES));
    }

    @Test
    void swappedUniqueValuesReplayWithoutEverBeingDuplicated() {
        db.track("t", "id int PRIMARY KEY, code int UNIQUE");
        db.capture("INSERT t VALUES (1, 1), (2, 2)", "UPDATE t SET code = 3 - code");

        List<Change> changes = read(earliest());

        for (int applied = 1; applied <= changes.size(); applied++) {
            assertThat(replay(changes.subList(0, applied)))
                    .extracting(row -> row.get(1))
                    .doesNotHaveDuplicates();
        }
        assertThat(replay(changes)).containsExactlyInAnyOrder(List.of("1", "2"), List.of("2", "1"));
    }

    @Test
    void exactlyTheUpdatedColumnIsReportedChangedWhicheverMaskByteHoldsIt() {
        db.track(
                "t",
                IntStream.rangeClosed(2, 20)
                        .mapToObj(n -> ", c" + n + " int")
                        .collect(Collectors.joining("", "id int PRIMARY KEY", "")));
        Lsn inserted = db.capture("INSERT t (id) VALUES (1)");
        db.capture("UPDATE t SET c2 = 1", "UPDATE t SET c9 = 1", "UPDATE t SET c17 = 1");

        assertThat(read(after(inserted)))
                .extracting(change -> String.join(",", ((Update) change).changed()))
                .containsExactly("c2", "c9", "c17");
    }

    @Test
    void anUnchangedMaxColumnKeepsItsValueInTheBeforeImageAndARealNullIsNull() {
        db.track("t", ID_AND_V + ", doc nvarchar(max)");
        Lsn inserted = db.capture("INSERT t VALUES (1, 0, N'kept')");
        db.capture("UPDATE t SET v = 1", "UPDATE t SET doc = NULL", "UPDATE t SET doc = N'new'");

        assertThat(show(read(after(inserted))))
                .containsExactly(
                        "update t [1, 0, kept] [1, 1, kept]",
                        "update t [1, 1, kept] [1, 1, NULL]",
                        "update t [1, 1, NULL] [1, 1, new]");
    }

    @Test
    void whatCdcDoesNotRecordIsUnavailableAndNotNull() {
        db.track("t", "id int PRIMARY KEY, note text NOT NULL, twice AS id * 2");
        db.capture("INSERT t (id, note) VALUES (1, 'old'), (2, 'kept')", "DELETE t WHERE id = 1");

        assertThat(show(read(earliest())))
                .containsExactly("insert t [1, old, ?]", "insert t [2, kept, ?]", "delete t [1, ?, ?]");
        assertThat(show(copy(from(Start.snapshot())).changes())).containsExactly("read t [2, kept, ?]");
    }

    @Test
    void aTableWithoutAKeyStreamsItsDuplicateRows() {
        db.track("t", "v int");
        db.capture("INSERT t VALUES (7), (7)", "DELETE t");

        List<Change> changes = read(earliest());

        assertThat(show(changes)).containsExactly("insert t [7]", "insert t [7]", "delete t [7]", "delete t [7]");
        assertThat(changes.get(0).schema().key()).isEmpty();
    }

    @Test
    void onlyCapturedColumnsArriveAndTheOthersAreNamed() {
        db.create("t", "id int PRIMARY KEY, secret int, v int");
        db.enable("t", "@captured_column_list = N'id, v'");
        db.capture("INSERT t VALUES (1, 2, 3)", "UPDATE t SET v = 4");

        List<Change> changes = read(earliest());

        assertThat(show(changes)).containsExactly("insert t [1, 3]", "update t [1, 3] [1, 4]");
        assertThat(((Update) changes.get(1)).changed()).containsExactly("v");
        assertThat(changes.get(0).schema().uncapturedColumns()).containsExactly("secret");
        assertThat(show(copy(from(Start.snapshot())).changes())).containsExactly("read t [1, 4]");
    }

    @Test
    void tablesAreSelectedByNameOrPatternAsPeopleTypeThem() {
        db.run("CREATE SCHEMA sales");
        db.track("Boat");
        db.track("Boot");
        db.create("sales.Boat", ID_AND_V);
        db.enableIn("sales", "Boat");
        db.capture("INSERT Boat VALUES (1, 0)", "INSERT Boot VALUES (2, 0)", "INSERT sales.Boat VALUES (3, 0)");

        assertThat(ids(read(earliest().withTables("boat")))).containsExactly(1);
        assertThat(ids(read(earliest().withTables("[DBO].[BOOT]", "Sales.boat"))))
                .containsExactly(2, 3);
        assertThat(ids(read(earliest().withTables("Bo?t")))).containsExactly(1, 2);
        assertThat(ids(read(earliest().withTables("sales.*")))).containsExactly(3);
        assertThat(ids(read(earliest().withTables("*")))).containsExactly(1, 2, 3);
    }

    @Test
    void awkwardIdentifiersStayNames() {
        String table = "[my schema.é].[it's a ]]\"table\"; --日本]";
        db.run("CREATE SCHEMA [my schema.é]");
        db.create(table, "[select] int PRIMARY KEY, [a.b ]]c'd] int, [Имя?] nvarchar(max)");
        db.enableIn("my schema.é", "it's a ]\"table\"; --日本", "@capture_instance = N'order it''s ]ж.x'");
        db.capture("INSERT " + table + " VALUES (1, 2, N'x')");

        List<Change> changes = read(earliest().withTables(table));

        TableSchema schema = changes.get(0).schema();
        assertThat(show(changes)).containsExactly("insert it's a ]\"table\"; --日本 [1, 2, x]");
        assertThat(schema.schema()).isEqualTo("my schema.é");
        assertThat(schema.captureInstance()).isEqualTo("order it's ]ж.x");
        assertThat(schema.columns()).extracting(Column::name).containsExactly("select", "a.b ]c'd", "Имя?");
        TableSelection view = TableSelection.of(schema.qualifiedName()).withColumns("[select]", "имя?");
        assertThat(replay(copy(from(Start.snapshot()).withTables(view)).changes()))
                .containsExactly(List.of("1", "x"));
    }

    @Test
    void aSubscriberWaitsForCaptureThatHasNeverRun() {
        Collector all = follow(earliest()).awaitCaughtUp();
        assertThat(db.head()).isEqualTo(Lsn.ZERO);

        db.track("a");
        db.track("b");
        Collector named = follow(earliest().withTables("b")).awaitCaughtUp();
        Lsn head = db.capture("INSERT b VALUES (1, 0)");

        assertThat(ids(all.awaitThrough(head))).containsExactly(1);
        assertThat(ids(named.awaitThrough(head))).containsExactly(1);
    }

    @Test
    void listingsShowTablesSchemasAndRetainedRanges() {
        db.track("t", "price decimal(9, 2) NOT NULL, id int PRIMARY KEY, name nvarchar(20)");
        db.create("untracked", ID_AND_V);
        Lsn first = db.capture("INSERT t VALUES (1, 1, NULL)");
        Lsn last = db.capture("INSERT t VALUES (2, 2, NULL)");
        db.cleanUp("dbo_t", first);

        assertThat(service.client().listTables(source.name())).singleElement().satisfies(table -> {
            assertThat(table.schema().qualifiedName()).isEqualTo("dbo.t");
            assertThat(table.schema().key()).containsExactly(1);
            assertThat(table.schema().columns())
                    .extracting(Column::declaredType, Column::nullable)
                    .containsExactly(tuple("decimal(9,2)", false), tuple("int", false), tuple("nvarchar(20)", true));
            assertThat(table.earliest().map(LogPoint::lsn)).contains(first);
            assertThat(table.latest().map(LogPoint::lsn)).contains(last);
        });
        assertThat(service.client().listSources())
                .extracting(SourceInfo::name, SourceInfo::database)
                .contains(tuple(source.name(), db.name()));
    }
}
