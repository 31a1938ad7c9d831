package dev.tailrace.system.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.system.harness.Changes;
import dev.tailrace.system.harness.Database;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens to a table behind the archive's back. */
class ArchiveGapsTest extends ArchivingTest {
    @Test
    void aCleanupThatOvertakesTheArchiveLeavesAGapThatIsShown() {
        db.track("swept");
        Instant before = commit("INSERT swept VALUES (1, 1)");
        archived("swept", "INSERT swept VALUES (2, 1)");
        List<Instant> times = new ArrayList<>();
        Runnable check = () -> {
            Answer answer = row("swept", 1);
            assertThat(answer.shown()).containsExactly("insert swept [1, 1]", "update swept [1, 2] [1, 3]");
            assertThat(answer.gaps()).singleElement().asString().contains("Cleanup");
            assertThat(answer.coverage().complete()).isFalse();
            assertThat(times.stream().map(time -> asOf("swept", 1, time)))
                    .containsExactly("unknown", "[1, 2]", "[1, 3]");
            assertThat(asOf("swept", 1, before)).isEqualTo("[1, 1]");
            // Its last known change lies before the gap, in which it changed.
            assertThat(asOf("swept", 2, times.get(2))).isEqualTo("unknown");
            assertThat(Answer.of(history, HistoryRequest.of("swept").from(times.get(1)))
                            .coverage()
                            .complete())
                    .isTrue();
        };

        whileStopped(() -> {
            times.add(commit("UPDATE swept SET v = 2"));
            times.add(tick());
            db.cleanUp("dbo_swept", db.head());
            times.add(commit("UPDATE swept SET v = 3 WHERE id = 1"));
            tick();
            check.run();
        });

        archive.awaitReach("swept", db.head());
        check.run();
        assertThat(history.listArchive())
                .filteredOn(table -> table.table().equals("dbo.swept"))
                .singleElement()
                .satisfies(table -> assertThat(table.spans().get(1).gapBefore()).isPresent());
    }

    @Test
    void aTableThatWasNotCapturedForATimeHasAGap() {
        db.track("paused");
        archived("paused", "INSERT paused VALUES (1, 1)");
        db.disable("paused", "dbo_paused");
        db.run("UPDATE paused SET v = 2");
        assertThat(row("paused", 1).shown()).containsExactly("insert paused [1, 1]");

        db.enable("paused");
        archived("paused", "UPDATE paused SET v = 3");

        Answer answer = row("paused", 1);
        assertThat(answer.shown()).containsExactly("insert paused [1, 1]", "update paused [1, 2] [1, 3]");
        assertThat(answer.gaps()).hasSize(1);
    }

    @Test
    void afterARestoreNothingIsRepeatedThoughTheLogHasNotCaughtUp() {
        Database source = shared.restored;
        History past = shared.client("root").history("restored");
        source.track("undone");
        source.capture("INSERT undone VALUES (1, 1)");
        String backup = source.backUp("early");
        archive.awaitReach(
                "undone",
                source.capture(
                        Answer.later("UPDATE undone SET v = 2"), "UPDATE undone SET v = 3", "UPDATE undone SET v = 4"));

        source.restore(backup);
        archive.awaitReach(
                "undone",
                source.capture(
                        Answer.later("INSERT undone VALUES (2, 1)"), Answer.later("INSERT undone VALUES (3, 1)")));

        Answer answer = Answer.ofTable(past, "undone");
        assertThat(Changes.ids(answer.changes())).containsExactly(1, 1, 1, 1, 2, 3);
        assertThat(answer.gaps()).singleElement().asString().contains("restored");
        assertThat(Answer.asOf(past, "undone", 1, answer.time(4))).isEqualTo("unknown");
    }

    @Test
    void aNewCaptureInstanceStartsASpanWithItsOwnColumnsAndNoGap() {
        db.track("grown", "id int PRIMARY KEY, a int, gone int");
        Instant first = archived("grown", "INSERT grown VALUES (1, 1, 7)");
        List<Instant> times = new ArrayList<>();
        Runnable check = () -> {
            Answer answer = row("grown", 1);
            assertThat(answer.shown()).containsExactly("insert grown [1, 1, 7]", "update grown [1, 1, 5] [1, 2, 5]");
            assertThat(answer.coverage().complete()).isTrue();
            assertThat(asOf("grown", 1, first)).isEqualTo("[1, 1, 7]");
            // Its change to 8 was not captured.
            assertThat(asOf("grown", 1, times.get(0))).isEqualTo("[1, 1, ?]");
            assertThat(asOf("grown", 1, times.get(1))).isEqualTo("[1, 2, 5]");
            assertThat(Answer.of(
                                    history,
                                    HistoryRequest.of("grown").withColumns("b").from(first))
                            .coverage()
                            .complete())
                    .isFalse();
            assertThat(Answer.of(
                                    history,
                                    HistoryRequest.of("grown").withColumns("b").from(times.get(0)))
                            .coverage()
                            .complete())
                    .isTrue();
        };

        whileStopped(() -> {
            commit("ALTER TABLE grown ADD b int", "UPDATE grown SET b = 5");
            db.enable("grown", "@capture_instance = 'grown_v2'", "@captured_column_list = 'id, a, b'");
            commit("UPDATE grown SET gone = 8");
            times.add(tick());
            times.add(commit("UPDATE grown SET a = 2"));
            tick();
            check.run();
        });

        archive.awaitReach("grown", db.head());
        db.disable("grown", "dbo_grown");
        check.run();
    }

    @Test
    void aRuleWithColumnsKeepsAKeyThatANewInstanceBrings() {
        db.create("rekeyed", "id int NOT NULL, a int, b int");
        db.enable("rekeyed", "@captured_column_list = 'a, b'");
        archived("rekeyed", "INSERT rekeyed VALUES (1, 1, 1)");

        commit("ALTER TABLE rekeyed ADD PRIMARY KEY (id)");
        db.enable("rekeyed", "@capture_instance = 'rekeyed_v2'");
        archived("rekeyed", "UPDATE rekeyed SET b = 2", "UPDATE rekeyed SET a = 2");

        assertThat(archive.column("CONCAT(row_key, after_values)", "rekeyed"))
                .containsExactly("{}{\"a\":1}", "{\"id\":1}{\"id\":1,\"a\":2}");
        assertThat(table("rekeyed").gaps()).isEmpty();
        assertThat(table("rekeyed").coverage().complete()).isFalse();
        assertThat(table("rekeyed").coverage().spans().get(0).leftOutColumns()).containsExactly("b");
        assertThat(Answer.of(history, HistoryRequest.of("rekeyed").withColumns("a"))
                        .coverage()
                        .complete())
                .isTrue();
    }

    @Test
    void aRenamedTableKeepsItsOldArchiveAndItsSuccessorStartsAfterAGap() {
        db.track("named");
        archived("named", "INSERT named VALUES (1, 1), (9, 9)");
        history.erase("named", Answer.key(9));
        db.track("successor");
        commit("INSERT successor VALUES (1, 100)");

        db.run("EXEC sp_rename 'named', 'renamed'", "EXEC sp_rename 'successor', 'named'");
        Instant swapped = commit("UPDATE renamed SET v = 2 WHERE id = 1");
        archived("named", "UPDATE named SET v = 101");
        archive.awaitReach("renamed", db.head());

        assertThat(table("renamed").shown()).containsExactly("insert renamed [1, 1]", "update renamed [1, 1] [1, 2]");
        assertThat(table("named").shown())
                .startsWith("insert named [1, 1]")
                .endsWith("update named [1, 100] [1, 101]")
                .doesNotContain("update named [1, 1] [1, 2]");
        assertThat(table("named").gaps()).containsExactly("Another table has taken this name.");
        assertThat(asOf("named", 1, swapped)).isEqualTo("[1, 100]");

        history.erase("renamed", Answer.key(1));
        assertThat(archive.column("after_values", "named"))
                .doesNotContain("{\"id\":1,\"v\":1}")
                .contains("{\"id\":1,\"v\":101}");
    }
}
