package dev.tailrace.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.AccessException;
import dev.tailrace.client.Erasure;
import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.NotFoundException;
import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Values that are erased, or not granted, do not show. */
class ArchivePrivacyTest extends ArchivingTest {
    @Test
    void anErasedRowIsGoneFromTheArchiveAndFromAnswersThoughTheChangeTablesHaveIt() {
        db.track("people");
        Instant inserted = archived("people", "INSERT people VALUES (1, 777), (2, 2)");

        whileStopped(() -> {
            commit("UPDATE people SET v = 778 WHERE id = 1");
            // This one has not even been captured.
            db.run("DELETE people WHERE id = 1");
            assertThat(history.erase("people", Answer.key(1)).removedChanges()).isEqualTo(1);
            commit("INSERT people VALUES (1, 3)");
            assertThat(table("people").shown()).containsExactly("insert people [2, 2]", "insert people [1, 3]");
        });
        archive.awaitReach("people", db.head());

        assertThat(db.recordedIds("dbo_people")).hasSize(5);
        assertThat(archive.column("CONCAT(before_values, after_values)", "people"))
                .containsExactly("{\"id\":2,\"v\":2}", "{\"id\":1,\"v\":3}");
        assertThat(row("people", 1).coverage().erasedThrough()).isPresent();
        assertThat(row("people", 2).coverage().erasedThrough()).isEmpty();
        assertThat(table("people").coverage().erasedRows()).isEqualTo(1);
        assertThat(asOf("people", 1, inserted)).isEqualTo("unknown");
        assertThat(
                        archive.state.rows(
                                "SELECT erased_by, removed_changes FROM tailrace.archive_erasures WHERE table_name = 'dbo.people'"))
                .containsExactly(List.of("root", "1"));
    }

    @Test
    void aCallerSeesOnlyItsColumnsAndTables() {
        History clerk = shared.client("clerk").history("main");
        db.track("pay", "id int PRIMARY KEY, name varchar(9), salary int");
        db.track("badge");
        commit("INSERT badge VALUES (777, 1), (778, 2)", "INSERT pay VALUES (1, 'a', 777)");
        Instant raised = archived("pay", "UPDATE pay SET salary = 778");

        whileStopped(() -> {
            commit(
                    "UPDATE pay SET salary = 779",
                    "UPDATE pay SET name = 'b', salary = 780",
                    "UPDATE badge SET v = 3 WHERE id = 778");
            history.erase("badge", Answer.key(778));
            Answer answer = Answer.ofRow(clerk, "pay", 1);

            assertThat(answer.shown()).containsExactly("insert pay [1, a]", "update pay [1, a] [1, b]");
            assertThat(answer.toString() + answer.changes().get(0).schema() + clerk.listArchive())
                    .doesNotContain("salary", "clock");
            assertThat(Answer.asOf(clerk, "pay", 1, raised)).isEqualTo("[1, a]");
            assertThat(Answer.ofTable(clerk, "badge").shown()).containsExactly("insert badge [1]");
        });

        assertThatThrownBy(() -> Answer.of(clerk, HistoryRequest.of("pay").withColumns("salary")))
                .hasMessageEndingWith("Its columns are id, name.");
        assertThatThrownBy(() -> Answer.ofTable(clerk, "clock")).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> Answer.ofRow(clerk, "badge", 777)).isInstanceOf(AccessException.class);
        assertThatThrownBy(() -> clerk.erase("pay", Answer.key(1))).isInstanceOf(AccessException.class);
        assertThat(row("pay", 1).shown()).hasSize(4);
    }

    @Test
    void rowsArchivedBeforeTheTableHadAKeyAreFoundAndHiddenButSaidToRemain() {
        db.track("keyless", "id int NOT NULL, v int");
        archived("keyless", "INSERT keyless VALUES (1, 1), (2, 2)");
        db.disable("keyless", "dbo_keyless");
        db.run("ALTER TABLE keyless ADD PRIMARY KEY (id)");
        db.enable("keyless");
        archived("keyless", "DELETE keyless WHERE id = 1");

        assertThat(row("keyless", 1).shown()).containsExactly("insert keyless [1, 1]", "delete keyless [1, 1]");
        assertThat(history.erase("keyless", Answer.key(1)))
                .extracting(Erasure::removedChanges, Erasure::unsearchedSpans)
                .containsExactly(1L, 1);
        assertThat(table("keyless").shown()).containsExactly("insert keyless [2, 2]");
    }

    @Test
    void theCommandErasesOnlyWhenToldToAndListsTheArchive() throws IOException {
        db.track("asked");
        archived("asked", "INSERT asked VALUES (1, 1)");

        Program unasked = cli("erase", "asked", "--key", "id=1");
        assertThat(unasked.awaitExit()).isEqualTo(2);
        assertThat(row("asked", 1).shown()).hasSize(1);

        assertThat(cli("erase", "asked", "--key", "id=1", "--yes").result()).contains("removed from the archive: 1.");
        assertThat(row("asked", 1).shown()).isEmpty();
        assertThat(cli("list").result())
                .containsPattern("dbo.asked:\\R  \\S+ to \\S+, archive: insert, update, delete of id, v");
    }

    private Program cli(String... arguments) throws IOException {
        Path token = Files.writeString(Program.file("tokens", "archive.txt"), Shared.token("root"));
        List<String> all = new ArrayList<>(List.of("archive"));
        all.addAll(List.of(arguments));
        all.addAll(
                List.of("--server", shared.service.endpoint(), "--source", "main", "--token-file", token.toString()));
        return Cli.start(all);
    }
}
