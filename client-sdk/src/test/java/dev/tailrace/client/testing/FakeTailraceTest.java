package dev.tailrace.client.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Field;
import dev.tailrace.client.HistoryLostException;
import dev.tailrace.client.Presence;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscription;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.Update;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FakeTailraceTest {
    private static final SubscriptionRequest RANGE =
            SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp());
    private static final Boat TERN = new Boat(1, "Tern");
    private static final Boat SKUA = new Boat(2, "Skua");

    record Boat(int id, String name) {}

    record Everything(
            boolean a,
            short b,
            long c,
            float d,
            double e,
            BigDecimal f,
            LocalDate g,
            LocalTime h,
            LocalDateTime i,
            OffsetDateTime j,
            UUID k,
            Integer l,
            Field<String> m) {}

    @AutoClose
    private final FakeTailrace fake = new FakeTailrace();

    private final FakeTable<Boat> boats = fake.table("Boat", Boat.class, "ID");
    private final List<Change> changes = new CopyOnWriteArrayList<>();

    private List<Change> read(SubscriptionRequest request) throws InterruptedException {
        List<Change> read = new ArrayList<>();
        fake.client().subscribe(request, read::add).await();
        return read;
    }

    @Test
    void aHandlerGetsWhatTheTestWrote() throws Exception {
        boats.snapshot(List.of(TERN));
        fake.transaction(() -> {
            boats.insert(SKUA);
            boats.update(TERN, new Boat(1, "Gull"));
        });
        boats.delete(SKUA);
        List<List<Change>> transactions = new ArrayList<>();

        fake.client()
                .subscriber(RANGE)
                .onTransaction(1 << 20, transactions::add)
                .await();

        assertThat(transactions)
                .extracting(group -> group.stream()
                        .map(change -> change.operation() + " " + change.key())
                        .toList())
                .containsExactly(List.of("READ 1"), List.of("INSERT 2", "UPDATE 1"), List.of("DELETE 2"));
        assertThat(((Update) transactions.get(1).get(1)).changed()).containsExactly("name");
    }

    @Test
    void everyPositionResumesWithTheRest() throws Exception {
        boats.snapshot(List.of(TERN, SKUA));
        fake.transaction(() -> List.of(TERN, SKUA).forEach(boats::delete));
        List<Change> all = read(RANGE);

        assertThat(all).hasSize(4);
        for (int i = 0; i < all.size(); i++) {
            assertThat(read(RANGE.from(Start.after(all.get(i).position())))).isEqualTo(all.subList(i + 1, all.size()));
        }
    }

    @Test
    void aRecordOfEveryTypeComesBackEqual() throws Exception {
        OffsetDateTime time = OffsetDateTime.parse("1969-12-31T23:59:59.9999999-03:30");
        Everything row = new Everything(
                true,
                (short) -2,
                3,
                0.1f,
                0.2,
                new BigDecimal("1.50"),
                time.toLocalDate(),
                time.toLocalTime(),
                time.toLocalDateTime(),
                time,
                new UUID(-1, 2),
                null,
                new Field<>(Presence.UNAVAILABLE, null));
        boats.insert(TERN);
        fake.table("x.Everything", Everything.class).insert(row);

        assertThat(read(RANGE.withTables("X.everything")))
                .extracting(change -> change.row().as(Everything.class))
                .containsExactly(row);
    }

    @Test
    void aLiveSubscriptionSurvivesAnOutageAndStopsOnAFinalError() {
        boats.insert(TERN);
        Subscription subscription =
                fake.client().subscribe(SubscriptionRequest.of("shop", Start.earliest()), changes::add);
        await().until(() -> changes.size() == 1);

        fake.fail("SOURCE_UNAVAILABLE", "It is down.");
        boats.insert(SKUA);
        await().until(() -> changes.size() == 2);
        fake.fail("POSITION_EXPIRED", "It is gone.");

        assertThatThrownBy(subscription::await).isInstanceOf(HistoryLostException.class);
        assertThat(changes).extracting(Change::key).containsExactly("1", "2");
    }

    @Test
    void aFilterIsRefusedAndNotIgnored() {
        assertThatThrownBy(() -> read(RANGE.withTables(TableSelection.of("Boat").where("id > 1"))))
                .hasMessageContaining("does not support filters");
    }
}
