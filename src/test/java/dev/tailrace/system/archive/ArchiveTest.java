package dev.tailrace.system.archive;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.Coverage;
import dev.tailrace.client.End;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.PastChange;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.system.harness.Changes;
import dev.tailrace.system.harness.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the archive keeps, and how history reads it. */
class ArchiveTest extends ArchivingTest {
    @Test
    void historyRunsFromTheArchiveIntoTheChangeTablesWithNoGapOrRepeat() {
        db.track("joined");
        commit("INSERT joined VALUES (1, 10), (2, 20)", "UPDATE joined SET v = 11 WHERE id = 1");
        archived("joined", "UPDATE joined SET v = 12 WHERE id = 1");
        db.cleanUp("dbo_joined", db.head());
        List<String> expected = List.of(
                "insert joined [1, 10]",
                "update joined [1, 10] [1, 11]",
                "update joined [1, 11] [1, 12]",
                "delete joined [1, 12]",
                "insert joined [1, 13]");

        whileStopped(() -> {
            commit("DELETE joined WHERE id = 1", "INSERT joined VALUES (1, 13)");
            tick();
            Answer answer = row("joined", 1);

            assertThat(archive.column("operation", "joined")).hasSize(4);
            assertThat(db.recordedIds("dbo_joined")).hasSize(3);
            assertThat(answer.shown()).isEqualTo(expected);
            assertThat(answer.coverage().complete()).isTrue();
            assertThat(answer.coverage().spans())
                    .extracting(Coverage.Span::archived)
                    .containsExactly(true, false);
            assertThat(IntStream.range(0, 5).mapToObj(i -> asOf("joined", 1, answer.time(i))))
                    .containsExactly("[1, 10]", "[1, 11]", "[1, 12]", "absent", "[1, 13]");
            assertThat(Answer.of(
                                    history,
                                    HistoryRequest.of("joined")
                                            .from(answer.time(1))
                                            .until(answer.time(4)))
                            .shown())
                    .isEqualTo(expected.subList(1, 4));
        });

        archive.awaitReach("joined", db.head());
        assertThat(row("joined", 1).shown()).isEqualTo(expected);
    }

    @Test
    void aLongTransactionIsArchivedWholeAndInOrder() {
        db.track("wide", "id int PRIMARY KEY, filler varchar(400)");
        archived("wide", "INSERT wide SELECT n, REPLICATE('x', 400)" + Database.numbers(3_000));
        await("the rest of the transaction")
                .until(() -> archive.column("1", "wide").size() == 3_000);

        assertThat(Changes.ids(table("wide").changes())).isEqualTo(Changes.range(1, 3_000));
    }

    @Test
    void valuesOfEveryTypeComeBackAsTheStreamGaveThem() throws InterruptedException {
        db.track("kinds", """
                id int PRIMARY KEY, a bit, b bigint, c decimal(38,10), d money, e real, f float, g nvarchar(20), h varbinary(4),
                i date, j time(7), k datetime, l datetime2(7), m datetimeoffset(3), n uniqueidentifier, o xml, p sql_variant,
                q ntext, r AS b / 2, [s "1"] nvarchar(max), t rowversion, u smalldatetime, w hierarchyid""");
        archived(
                "kinds",
                """
                INSERT kinds (id, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, [s "1"], u, w) VALUES (1, 1, -9223372036854775808,
                -1234567890123456789012345678.0123456789, 1.5, 1.1, 1e-300, N'"\\é' + NCHAR(55357), 0x, '0001-01-01', '23:59:59.9999999',
                '2027-01-02 03:04:05.003', '9999-12-31 23:59:59.9999999', '2027-01-02 03:04:05.678 -09:30', NEWID(), '<a/>',
                CAST(1.50 AS sql_variant), N'', REPLICATE(CAST(N'ж' AS nvarchar(max)), 9000), '2027-01-02', 0x6AC0)""",
                "INSERT kinds (id) VALUES (2)",
                "UPDATE kinds SET g = N'', p = N'text', q = N'new'",
                "DELETE kinds");
        List<Change> streamed = new ArrayList<>();
        shared.client("root")
                .subscribe(
                        SubscriptionRequest.of("main", Start.earliest())
                                .withTables("kinds")
                                .until(End.caughtUp()),
                        streamed::add)
                .await();

        await("the rest of the last transaction")
                .untilAsserted(
                        () -> assertThat(archive.column("operation", "kinds")).hasSize(6));
        assertThat(table("kinds").shown()).hasSize(6).isEqualTo(Changes.show(streamed));
    }

    @Test
    void aKeyIsFoundAsTheTableComparesIt() {
        db.track("coded", "code varchar(10), at datetime, price decimal(9,2), PRIMARY KEY (code, at, price)");
        archived(
                "coded",
                "INSERT coded VALUES ('Ab', '2027-01-02 03:04:05.003', 1.5), ('Ab', '2027-01-02 03:04:05.007', 1.5)");

        Answer answer = Answer.of(
                history,
                HistoryRequest.of("DBO.[Coded]")
                        .withKey(Map.of("[PRICE]", " 1.500", "code", "aB ", "at", "2027-01-02 03:04:05.003")));

        assertThat(answer.shown()).containsExactly("insert coded [Ab, 2027-01-02T03:04:05.003, 1.50]");
    }

    @Test
    void aRuleKeepsItsColumnsAndOnlyWhatChanged() {
        db.track("slim", "id int PRIMARY KEY, a int, b int, noise int, editor varchar(9)");
        Instant updated = commit(
                "INSERT slim VALUES (1, 1, 2, 777, 'ann')", "UPDATE slim SET noise = 778", "UPDATE slim SET a = 5");
        archived("slim", "UPDATE slim SET b = 6, editor = 'bob'");

        assertThat(archive.column("after_values", "slim"))
                .containsExactly(
                        "{\"id\":1,\"a\":1,\"b\":2,\"editor\":\"ann\"}",
                        "{\"id\":1,\"a\":5,\"editor\":\"ann\"}",
                        "{\"id\":1,\"b\":6,\"editor\":\"bob\"}");
        assertThat(asOf("slim", 1, updated)).isEqualTo("[1, 5, 2, ann]");
        assertThat(Answer.of(history, HistoryRequest.of("slim").withColumns("A"))
                        .coverage()
                        .complete())
                .isTrue();
        assertThat(Answer.of(history, HistoryRequest.of("slim").withColumns("noise"))
                        .coverage()
                        .complete())
                .isFalse();
    }

    @Test
    void anArchiveOfSomeOperationsCannotTellARow() {
        db.track("exits");
        Instant inserted = commit("INSERT exits VALUES (1, 1)");
        archived("exits", "UPDATE exits SET v = 2", "DELETE exits");

        assertThat(table("exits").shown()).containsExactly("delete exits [1, 2]");
        assertThat(table("exits").coverage().complete()).isFalse();
        assertThat(asOf("exits", 1, inserted)).isEqualTo("unknown");
    }

    @Test
    void theChangedByColumnNamesTheAuthorOfAllButADelete() {
        db.track("staff", "id int PRIMARY KEY, login varchar(9), phone int, editor varchar(9)");
        archived(
                "staff",
                "INSERT staff VALUES (1, 'x', 1, 'ann')",
                "UPDATE staff SET phone = 2, editor = 'cy'",
                "UPDATE staff SET login = 'y', editor = 'bob'",
                "DELETE staff");

        Answer answer = Answer.of(history, HistoryRequest.of("staff").withColumns("LOGIN"));

        assertThat(answer.shown())
                .containsExactly(
                        "insert staff [1, x, ann]", "update staff [1, x, cy] [1, y, bob]", "delete staff [1, y, bob]");
        assertThat(answer.past())
                .extracting(PastChange::changedBy)
                .containsExactly(Optional.of("ann"), Optional.of("bob"), Optional.empty());
    }

    @Test
    void theManualsQueriesRunAsTheyAreWritten() throws IOException {
        db.track("Employee", "Id int PRIMARY KEY, LoginId varchar(9), Phone int");
        archived(
                "Employee",
                "INSERT Employee VALUES (1, 'old', 1), (2, 'b', 2)",
                "UPDATE Employee SET LoginId = 'new'",
                "UPDATE Employee SET Phone = 3",
                "DELETE Employee WHERE Id = 2");

        List<List<List<String>>> results = Pattern.compile("(?s)```sql\\R(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/archive.md")))
                .results()
                .map(query -> archive.state.rows(query.group(1).replace("'hr'", "'main'")))
                .toList();

        assertThat(results).hasSize(3);
        assertThat(results.get(0))
                .singleElement()
                .satisfies(row -> assertThat(row).endsWith("old", "new"));
        assertThat(results.get(1))
                .singleElement()
                .satisfies(row -> assertThat(row).contains("{\"Id\":2}"));
        assertThat(results.get(2)).anySatisfy(row -> assertThat(row).contains("dbo.Employee", "insert,update,delete"));
    }

    @Test
    void aStateDatabaseOfVersionOneIsMigratedAndKeepsItsRows() {
        assertThat(Integer.parseInt(archive.state.value("SELECT version FROM tailrace.schema_version")))
                .isGreaterThan(1);
        assertThat(archive.state.value("SELECT token FROM tailrace.leases WHERE name = 'older'"))
                .isEqualTo("7");
        assertThat(archive.column("operation", "clock")).startsWith("insert");
    }
}
