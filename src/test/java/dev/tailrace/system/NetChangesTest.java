package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Changes.show;
import static dev.tailrace.system.harness.Database.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Lsn;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.client.Update;
import dev.tailrace.system.harness.SystemTest;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One change for each key, with the effect of a whole range. */
class NetChangesTest extends SystemTest {
    private static final List<String> NET = List.of(
            "insert t [1, a, NULL]",
            "insert t [2, b, NULL]",
            "update t [4, old, 0] [4, new, 1]",
            "delete t [5, old, 0]",
            "update t [6, old, 0] [6, reborn, 0]",
            "delete t [7, doomed, 0]",
            "insert t [8, again, NULL]");

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void everyHistoryOfAKeyNetsAsOnSqlServer(int supportsNetChanges) {
        db.create("t", "id int PRIMARY KEY, name varchar(10), v int");
        db.enable("t", "@supports_net_changes = " + supportsNetChanges);
        Lsn start = db.capture("INSERT t SELECT n + 3, 'old', 0" + numbers(4));
        Instant startTime = db.now();
        Lsn end = db.capture(
                insert(1, "a"),
                insert(2, "a"),
                rename(2, "b"),
                insert(3, "a"),
                delete(3),
                rename(4, "new"),
                "UPDATE t SET v = 1 WHERE id = 4",
                delete(5),
                delete(6),
                "INSERT t VALUES (6, 'reborn', 0)",
                rename(7, "doomed"),
                delete(7),
                insert(8, "a"),
                delete(8),
                insert(8, "again"));
        Instant endTime = db.now();
        db.capture(rename(1, "too late"));
        SubscriptionRequest request = after(start).until(End.through(end)).withNetChanges();

        List<Change> net = read(request);

        assertThat(show(net)).isEqualTo(NET);
        assertThat(((Update) net.get(2)).changed()).containsExactly("name", "v");
        assertThat(show(read(request.from(Start.at(startTime)).until(End.before(endTime)))))
                .isEqualTo(NET);
        assertThat(show(read(request.from(Start.after(net.get(2).position()))))).isEqualTo(NET.subList(3, NET.size()));
        assertThat(ids(read(request.withTables(TableSelection.of("t").where("name == 'old'")))))
                .containsExactly(4, 5, 6, 7);
    }

    @Test
    void netChangesNeedAnEndAndExcludeASnapshot() {
        db.track("t");
        db.capture();

        assertFailure(follow(earliest().withNetChanges()).awaitFailure(), "INVALID_REQUEST")
                .contains("need an end");
        assertRefused(from(Start.snapshot()).withNetChanges(), "INVALID_REQUEST")
                .contains("snapshot");
    }

    private static String insert(int id, String name) {
        return "INSERT t (id, name) VALUES (%d, '%s')".formatted(id, name);
    }

    private static String rename(int id, String name) {
        return "UPDATE t SET name = '%s' WHERE id = %d".formatted(name, id);
    }

    private static String delete(int id) {
        return "DELETE t WHERE id = " + id;
    }
}
