package dev.tailrace.system.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.HistoryRequest;
import dev.tailrace.client.Presence;
import dev.tailrace.client.RowAsOf;
import dev.tailrace.client.Update;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Values that are too large to hold. Each repeats a text whose length divides no piece's, so that order shows. */
class LargeValuesTest extends ArchivingTest {
    private static final String TEXT = "aé⛵ \uD83D\uDE00z";
    private static final String BYTES = "0123456";

    @BeforeEach
    void allow() {
        db.allowLargeValues();
    }

    private static String text(int times) {
        return "REPLICATE(CAST(N'" + TEXT + "' AS nvarchar(max)), " + times + ")";
    }

    private static String bytes(int times) {
        return "CAST(REPLICATE(CAST('" + BYTES + "' AS varchar(max)), " + times + ") AS varbinary(max))";
    }

    /** How often the text repeats in the value, or -1 if that is anything else. A failure then prints no megabytes. */
    private static int times(String unit, String value) {
        int times = value.length() / unit.length();
        return value.equals(unit.repeat(times)) ? times : -1;
    }

    private long storedBytes(String table) {
        return Long.parseLong(archive.state.value(
                "SELECT ISNULL(SUM(DATALENGTH(data)), 0) FROM tailrace.archive_values WHERE table_name = 'dbo." + table
                        + "'"));
    }

    @Test
    void theArchiveKeepsThemWholeAndHistoryGivesThemBack() {
        db.track("blobs", "id int PRIMARY KEY, body varbinary(max), note nvarchar(max)");
        archived(
                "blobs",
                "INSERT blobs VALUES (1, 0x01, N'small')",
                "INSERT blobs VALUES (2, %s, %s)".formatted(bytes(300_000), text(100_000)),
                "UPDATE blobs SET note = " + text(110_000) + " WHERE id = 2",
                "INSERT blobs VALUES (3, " + bytes(100_000) + ", NULL)");

        Answer answer = table("blobs");
        List<Change> changes = answer.changes();
        Update update = (Update) changes.get(2);

        assertThat(changes).extracting(Change::key).containsExactly("1", "2", "2", "3");
        assertThat(List.of(
                        changes.get(1).row(),
                        update.before(),
                        update.after(),
                        changes.get(3).row()))
                .map(row -> times(BYTES, new String(row.getBytes("body"), StandardCharsets.US_ASCII)))
                .containsExactly(300_000, 300_000, 300_000, 100_000);
        assertThat(List.of(changes.get(1).row(), update.before(), update.after()))
                .map(row -> times(TEXT, row.getString("note")))
                .containsExactly(100_000, 100_000, 110_000);
        assertThat(answer.coverage().largeValueLimit()).isZero();
        assertThat(Answer.of(
                                history,
                                HistoryRequest.of("blobs")
                                        .withKey(Answer.key(2))
                                        .withColumns("note"))
                        .changes())
                .map(change -> times(TEXT, change.row().getString("note")))
                .containsExactly(100_000, 110_000);
    }

    @Test
    void anAnswerThatCannotCarryOneStatesItsLimit() {
        db.track("scans", "id int PRIMARY KEY, page varbinary(max)");
        Instant first = archived("scans", "INSERT scans VALUES (1, " + bytes(200_000) + ")");

        whileStopped(() -> {
            commit("INSERT scans VALUES (2, " + bytes(200_000) + ")");
            RowAsOf.Present then = (RowAsOf.Present) history.rowAsOf("scans", Answer.key(1), first);
            Answer recent = row("scans", 2);

            assertThat(List.of(then.row(), recent.changes().get(0).row()))
                    .allMatch(row -> row.presence("page") == Presence.UNAVAILABLE);
            assertThat(List.of(
                            then.coverage(), recent.coverage(), row("scans", 1).coverage()))
                    .map(coverage -> coverage.largeValueLimit())
                    .containsExactly(1 << 20, 1 << 20, 0);
        });
    }

    @Test
    void anErasureLeavesNoPieceOfARowWhetherItWasArchivedOrNot() {
        db.track("photos", "id int PRIMARY KEY, photo varbinary(max)");
        archived("photos", "INSERT photos VALUES (1, %s), (2, %s)".formatted(bytes(200_000), bytes(210_000)));

        whileStopped(() -> {
            commit("DELETE photos WHERE id = 1");
            history.erase("photos", Answer.key(1));
        });
        archive.awaitReach("photos", db.head());

        assertThat(storedBytes("photos")).isEqualTo(210_000L * BYTES.length());
    }
}
