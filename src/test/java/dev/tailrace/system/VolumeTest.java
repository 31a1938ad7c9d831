package dev.tailrace.system;

import static dev.tailrace.system.harness.Database.ID_AND_V;
import static dev.tailrace.system.harness.Database.literal;
import static dev.tailrace.system.harness.Database.numbers;
import static dev.tailrace.system.harness.Wait.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Row;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.Update;
import dev.tailrace.system.harness.Fleet;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.SystemTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Transactions, backlogs and values that a 256 MB heap must not hold whole. The heavy tests are the full sizes. */
class VolumeTest extends SystemTest {
    private static final int MEGABYTE = 1 << 20;

    /** Its length is prime, so that pieces of a value cannot change places unseen. */
    private static final String PATTERN = new Random(1)
            .ints(1_009, 'a', 'z' + 1)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());

    @AutoClose
    private static final Fleet BULK = Fleet.unencrypted(4);

    @Override
    protected Fleet fleet() {
        return BULK;
    }

    @Test
    void oneTransactionOverTwoTablesReachesASlowSubscriberInOrder() {
        oneTransactionOverTwoTables(20_000);
    }

    @Test
    @Tag("heavy")
    void oneTransactionOfAMillionRowsInEachOfTwoTablesReachesASlowSubscriberInOrder() {
        oneTransactionOverTwoTables(1_000_000);
    }

    @Test
    @Tag("heavy")
    @SandboxOnly
    void aBacklogOfAMillionChangesDrains() {
        db.track("t", "id int PRIMARY KEY, filler char(200)");
        db.capture("EXEC sandbox.preload_inserts 'dbo_t', %s, 100"
                .formatted(literal("SELECT n, 'x'" + numbers(1_000_000))));

        assertIdsCountUpTo(1_000_000, change -> {});
    }

    @Test
    void megabyteValuesCanFollowARunOfTinyRows() {
        megabyteValuesAfterTinyRows(10);
    }

    @Test
    @Tag("heavy")
    void moreMegabyteValuesThanTheHeapHoldsCanFollowARunOfTinyRows() {
        megabyteValuesAfterTinyRows(400);
    }

    @Test
    void valuesLargerThanAMessageTravelAsFragments() {
        db.allowLargeValues();
        db.track("t", ID_AND_V + ", wide nvarchar(max), bytes varbinary(max)");
        // An odd length puts the ends of slices inside surrogate pairs.
        String text = "😀😀ж".repeat(500_000);
        db.capture(
                "INSERT t VALUES (1, 0, REPLICATE(CAST(N'😀😀ж' AS nvarchar(max)), 500000), %s)"
                        .formatted(bytesSql(5 * MEGABYTE)),
                "UPDATE t SET v = 1");

        List<Change> changes = read(earliest());

        Update update = (Update) changes.get(1);
        Row copied = copy(from(Start.snapshot())).changes().get(0).row();
        for (Row row : List.of(changes.get(0).row(), update.before(), update.after(), copied)) {
            assertThat(text.equals(row.getString("wide")))
                    .as("the text is whole")
                    .isTrue();
            assertBytes(row, 5 * MEGABYTE);
        }
    }

    @Test
    @Tag("heavy")
    void aValueOfAHundredMegabytesArrivesWhole() {
        db.allowLargeValues();
        db.track("t", "id int PRIMARY KEY, bytes varbinary(max)");
        db.capture("INSERT t VALUES (1, %s)".formatted(bytesSql(100 * MEGABYTE)));

        assertIdsCountUpTo(1, change -> assertBytes(change.row(), 100 * MEGABYTE));
    }

    private void oneTransactionOverTwoTables(int rows) {
        db.track("a");
        db.track("b");
        db.commit("INSERT a SELECT n, 0" + numbers(rows), "INSERT b SELECT n + " + rows + ", 0" + numbers(rows));
        Lsn commit = db.capture();

        assertIdsCountUpTo(2 * rows, change -> {
            assertThat(change.transaction().lsn()).isEqualTo(commit);
            if (change.row().getInt("id") % 10_000 == 1) {
                db.run("WAITFOR DELAY '00:00:00.100'");
            }
        });
    }

    private void megabyteValuesAfterTinyRows(int large) {
        int tiny = 10_000;
        db.allowLargeValues();
        db.track("t", "id int PRIMARY KEY, bytes varbinary(max)");
        db.commit(
                "INSERT t SELECT n, 0x01" + numbers(tiny),
                "INSERT t SELECT n + %d, %s".formatted(tiny, bytesSql(MEGABYTE)) + numbers(large));
        db.capture();

        assertIdsCountUpTo(tiny + large, change -> {
            if (change.row().getInt("id") > tiny) {
                assertBytes(change.row(), MEGABYTE);
                db.run("WAITFOR DELAY '00:00:00.020'");
            }
        });
    }

    /** Keeps no change, and fails only when they stop coming. */
    private void assertIdsCountUpTo(int last, Consumer<Change> each) {
        AtomicInteger seen = new AtomicInteger();
        Subscription subscription =
                closeLater(service.client().subscribe(earliest().until(End.caughtUp()), change -> {
                    assertThat(change.row().getInt("id")).isEqualTo(seen.incrementAndGet());
                    each.accept(change);
                }));
        CompletableFuture<Void> end = subscription.completion();
        while (!end.isDone()) {
            int before = seen.get();
            await("a change after " + before)
                    .failFast("the service has exited", () -> !service.process().isAlive())
                    .until(() -> end.isDone() || seen.get() > before);
        }
        end.join();
        assertThat(seen).hasValue(last);
        assertThat(service.process().log()).doesNotContain("OutOfMemoryError", "OutOfDirectMemoryError");
    }

    /** At least this many bytes. */
    private static String bytesSql(int size) {
        return "CAST(REPLICATE(CAST('%s' AS varchar(max)), %d) AS varbinary(max))".formatted(PATTERN, repeats(size));
    }

    private static void assertBytes(Row row, int size) {
        assertThat(Arrays.mismatch(
                        row.getBytes("bytes"), PATTERN.repeat(repeats(size)).getBytes(UTF_8)))
                .as("the first wrong byte")
                .isEqualTo(-1);
    }

    private static int repeats(int size) {
        return size / PATTERN.length() + 1;
    }
}
