package dev.tailrace.system.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.History;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.system.harness.Json;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SystemTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A service with no state database answers from the change tables. */
class HistoryWithoutArchiveTest extends SystemTest {
    private History history;
    private Answer all;

    @BeforeEach
    void write() {
        history = service.client().history(source.name());
        db.track("t", "id int PRIMARY KEY, v nvarchar(20)");
        db.capture(Stream.of(
                        "INSERT t VALUES (1, '=1+1')",
                        "INSERT t VALUES (2, '')",
                        "UPDATE t SET v = NULL WHERE id = 1",
                        "DELETE t WHERE id = 2")
                .map(Answer::later)
                .toArray(String[]::new));
        all = Answer.ofTable(history, "t");
    }

    @Test
    void onlyWhatIsRetainedIsKnown() {
        assertThat(Answer.asOf(history, "t", 2, all.time(0))).isEqualTo("absent");
        db.cleanUp("dbo_t", all.changes().get(1).transaction().lsn());

        Answer answer =
                Answer.of(history, HistoryRequest.of("t").withKey(Answer.key(1)).from(all.time(0)));

        assertThat(answer.shown()).containsExactly("update t [1, =1+1] [1, NULL]");
        assertThat(answer.coverage().complete()).isFalse();
        assertThat(answer.coverage().spans())
                .extracting(span -> span.from().time())
                .containsExactly(all.time(1));
        assertThat(Stream.of(all.time(0), all.time(1), all.time(3).plus(Duration.ofDays(1)))
                        .map(time -> Answer.asOf(history, "t", 1, time)))
                .containsExactly("unknown", "[1, =1+1]", "unknown");
        assertThatThrownBy(() -> history.erase("t", Answer.key(1))).hasMessageStartingWith("STATE_NOT_CONFIGURED");
    }

    @Test
    void aShiftOfAnUnenforcedKeyIsListedAndLeavesTheSharedKeyUnknown() {
        db.track("keyed", "v int, code int NOT NULL");
        db.capture(
                Answer.later("INSERT keyed VALUES (10, 1), (20, 2)"),
                Answer.later("UPDATE keyed SET code = code + 1"),
                Answer.later("INSERT keyed VALUES (0, 9)"));

        Answer changes = Answer.ofTable(history, "keyed");

        assertThat(changes.changes()).hasSize(7);
        assertThat(Stream.of("1", "2", "3")
                        .map(code -> history.rowAsOf("keyed", Map.of("code", code), List.of(), changes.time(2)))
                        .map(row -> row.getClass().getSimpleName()))
                .containsExactly("Absent", "Unknown", "Present");
    }

    @Test
    void aQuietDatabaseIsKnownUpToNowOnceCaptureHasShownThatNothingMoreCame() {
        Instant now = all.time(3).plusMillis(200);
        db.startCapture();

        assertThat(Answer.asOf(history, "t", 1, now)).isEqualTo("[1, NULL]");
        Answer quiet = Answer.of(
                history, HistoryRequest.of("t").from(now.minusMillis(100)).until(now));
        assertThat(quiet.changes()).isEmpty();
        assertThat(quiet.coverage().complete()).isTrue();
    }

    @Test
    void theCommandsShowARowAndExportARange() {
        Program text = cli("history", "t", "--key", "Id=1");
        Program asOf = cli("history", "t", "--key", "1", "--as-of", all.time(1).toString(), "--format", "json");
        Program export = cli(
                "export", "t", "--from", "2020-01-01", "--until", all.time(3).toString(), "--format", "csv");

        assertThat(text.result())
                .contains("update dbo.t id=1 v: \"=1+1\" -> NULL", "change tables", "outside this coverage is unknown");
        assertThat(Json.lines(asOf.result()).get(0).get("row")).hasToString("{\"id\":1,\"v\":\"=1+1\"}");
        assertThat(export.awaitExit()).isEqualTo(1);
        assertThat(export.out()).hasLineCount(4).endsWith(",update,,\"v\",1,1,\"'=1+1\",NULL\r\n");
        assertThat(export.err()).contains("NOT_COVERED");
    }
}
