package dev.tailrace.system.archive;

import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.Lsn;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A rule is tightened between two runs of the service, over commits that the sandbox dates in the past. */
@SandboxOnly
@ExtendWith(ShowLogs.class)
class ArchiveRulesTest {
    @AutoClose
    private final SqlServer server = SqlServer.sandbox();

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @Test
    void aPurgeAndFewerColumnsBothNarrowTheCoverage() {
        Database db = server.newDatabase();
        Archive archive = new Archive(server);
        List<Source> sources = List.of(new Source("s", db));
        setClock(db, 40);
        db.track("aging");
        db.run("EXEC sys.sp_cdc_change_job @job_type = 'cleanup', @retention = 525600");
        db.track("narrowed", "id int PRIMARY KEY, a int, b int");
        db.track("faded", "id int PRIMARY KEY, v varchar(max)");
        db.capture("INSERT faded VALUES (1, REPLICATE(CAST('x' AS varchar(max)), 600000))");
        db.capture("INSERT aging SELECT n, 1" + Database.numbers(2_500), "INSERT narrowed VALUES (1, 1, 1)");
        setClock(db, 10);
        db.capture("UPDATE aging SET v = 2 WHERE id = 1");
        setClock(db, 0);
        Lsn head = db.capture("INSERT aging VALUES (0, 0)");
        try (Service first =
                archive.service(sources, "all.source=s", "all.tables=*").start()) {
            archive.awaitReach("aging", head);
            archive.awaitReach("narrowed", head);
            archive.awaitReach("faded", head);
            assertThat(pieces(archive)).isNotEmpty();
            assertThat(Answer.asOf(first.client().history("s"), "aging", 2, daysAgo(35)))
                    .isEqualTo("[2, 1]");
        }

        db.capture(Answer.later("UPDATE narrowed SET b = 2"));
        try (Service second = archive.service(
                        sources,
                        "old.source=s",
                        "old.tables=aging,faded",
                        "old.keep=30 Days",
                        "few.source=s",
                        "few.tables=narrowed",
                        "few.columns=a")
                // A purge that loses its lease is not begun again until the next one is due.
                .set("tailrace.lease-duration", "10s")
                .start()) {
            History history = second.client().history("s");
            await("the purge").until(() -> archive.column("operation", "aging").equals(List.of("update", "insert")));
            await("the purge of a large value").until(() -> pieces(archive).isEmpty());
            archive.awaitReach("narrowed", db.head());

            Answer aging = Answer.ofTable(history, "aging");
            assertThat(aging.shown()).containsExactly("update aging [1, 1] [1, 2]", "insert aging [0, 0]");
            assertThat(aging.coverage().spans().get(0).from().time()).isBetween(daysAgo(30), daysAgo(29));
            assertThat(Answer.of(history, HistoryRequest.of("aging").from(daysAgo(35)))
                            .coverage()
                            .complete())
                    .isFalse();
            assertThat(Answer.asOf(history, "aging", 1, daysAgo(35))).isEqualTo("unknown");
            assertThat(Answer.asOf(history, "aging", 1, daysAgo(20))).isEqualTo("[1, 1]");

            Instant changed = second.client().lsnToTime("s", db.head()).orElseThrow();
            db.capture(Answer.later("DELETE aging WHERE id = 0"));
            assertThat(Answer.asOf(history, "narrowed", 1, daysAgo(5))).isEqualTo("[1, 1, 1]");
            assertThat(Answer.asOf(history, "narrowed", 1, changed)).isEqualTo("[1, 1, ?]");
        }
    }

    private static List<String> pieces(Archive archive) {
        return archive.state.column("SELECT start FROM tailrace.archive_values");
    }

    private void setClock(Database db, int days) {
        db.run("EXEC sandbox.set_clock '"
                + LocalDateTime.ofInstant(daysAgo(days), ZoneOffset.UTC).format(DateTimeFormatter.ISO_DATE_TIME) + "'");
    }

    private Instant daysAgo(int days) {
        return now.minus(Duration.ofDays(days));
    }
}
