package dev.tailrace.client.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.CheckpointStore;
import dev.tailrace.client.End;
import dev.tailrace.client.HandlerException;
import dev.tailrace.client.Listener;
import dev.tailrace.client.Position;
import dev.tailrace.client.Start;
import dev.tailrace.client.Subscriber;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TailraceException;
import dev.tailrace.client.testing.FakeTable;
import dev.tailrace.client.testing.FakeTailrace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every store promises. */
@Timeout(60)
abstract class CheckpointStoreContract {
    static final Position FIRST = new Position("t1.first");
    static final Position SECOND = new Position("t1.second");

    record Boat(int id) {}

    @AutoClose
    final FakeTailrace fake = new FakeTailrace();

    final FakeTable<Boat> boats = fake.table("Boat", Boat.class, "id");

    /** Returns the same store as a restarted process would have it. */
    abstract CheckpointStore open();

    Subscriber subscriber(CheckpointStore store) {
        return fake.client()
                .subscriber(SubscriptionRequest.of("shop", Start.earliest()).until(End.caughtUp()))
                .checkpoints(store)
                .listener(new Listener() {
                    @Override
                    public void onFailure(TailraceException expected) {}
                });
    }

    @Test
    void aNewStoreIsEmpty() throws Exception {
        assertThat(open().load()).isEmpty();
    }

    @Test
    void theLastSaveIsWhatARestartLoads() throws Exception {
        Position longer = new Position("t1." + "aB_-".repeat(5000));
        CheckpointStore store = open();
        store.load();

        for (Position position : List.of(FIRST, longer, SECOND, SECOND)) {
            store.save(position);
            assertThat(open().load()).contains(position);
        }
    }

    @Test
    void aRestartBeginsAtTheChangeThatFailed() throws Exception {
        fake.transaction(() -> IntStream.rangeClosed(1, 3).mapToObj(Boat::new).forEach(boats::insert));
        List<String> keys = new ArrayList<>();

        assertThatThrownBy(subscriber(open())
                        .onChange(change -> assertThat(change.key()).isEqualTo("1"))::await)
                .isInstanceOf(HandlerException.class);
        subscriber(open()).onChange(change -> keys.add(change.key())).await();

        assertThat(keys).containsExactly("2", "3");
    }
}
