package dev.tailrace.system.examples;

import static dev.tailrace.system.harness.Wait.await;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.Lsn;
import dev.tailrace.client.NamedSubscriptions;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresReplicaTest extends ExampleTest {
    private static final int BOATS = 20_000;

    private final String schema = "replica_" + UUID.randomUUID().toString().replace("-", "");
    private final Random random = new Random(Long.getLong("tailrace.seed", 1));
    private String url;
    private Connection postgres;
    private int nextId = BOATS + 1;

    @BeforeEach
    void connect() throws SQLException {
        String server = requireNonNull(
                System.getenv("TAILRACE_TEST_POSTGRES_URL"), "Set TAILRACE_TEST_POSTGRES_URL to a JDBC URL");
        url = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        postgres = DriverManager.getConnection(url);
        query("CREATE SCHEMA " + schema);
    }

    @AfterEach
    void disconnect() throws SQLException {
        query("DROP SCHEMA " + schema + " CASCADE");
        postgres.close();
    }

    /** {@code -Dtailrace.kills=N} makes it longer. */
    @Test
    void theReplicaEqualsItsSourceAndAppliesEachChangeOnceWheneverItIsKilled() throws SQLException {
        db.run("INSERT INTO Boat (Id, Name, Price) SELECT n + 1, 'boat', n" + Database.numbers(BOATS - 1));
        await("capture").until(() -> recorded() == BOATS);
        Program replica = replica("--source", "shop");
        await("the start to be fixed")
                .ignoreExceptions()
                .until(() -> !checkpoint().isEmpty());

        for (int kills = Integer.getInteger("tailrace.kills", 5); kills > 0; kills--) {
            List<String> before = checkpoint();
            Program running = replica;
            await("progress").until(() -> {
                write();
                assertThat(running.isAlive()).as(running::log).isTrue();
                return !checkpoint().equals(before);
            });
            for (int more = random.nextInt(20); more > 0; more--) {
                write();
            }
            replica.kill();
            replica = replica("--source", "shop");
        }

        awaitEqual(BOATS);
        replica.kill();
    }

    @Test
    void inAGroupTheSequenceMakesRepeatsHarmless() throws SQLException {
        NamedSubscriptions named = service.client().subscriptions();
        named.create("boats", SubscriptionRequest.of("shop", Start.earliest()).withTables("Boat"), 4);
        List<Program> workers = List.of(replica("--subscription", "boats"), replica("--subscription", "boats"));
        for (int i = 0; i < 30; i++) {
            write();
        }
        awaitEqual(0);

        named.reset("boats", Start.earliest());
        Lsn head = db.head();
        await("everything to come again")
                .until(() -> named.list().get(0).partitions().stream()
                        .allMatch(partition -> partition.lsn().orElse(Lsn.ZERO).compareTo(head) >= 0));

        awaitEqual(0);
        assertThat(workers).allMatch(Program::isAlive);
        workers.forEach(Program::kill);
    }

    private Program replica(String kind, String name) {
        return example("postgres-replica", service.endpoint(), url, kind, name);
    }

    private void write() {
        int id = 1 + random.nextInt(nextId);
        db.commit(
                "INSERT INTO Boat (Id, Name, Price) VALUES (%d, 'new', 1)".formatted(nextId++),
                "UPDATE Boat SET Price = Price + 0.01 WHERE Id BETWEEN %d AND %d".formatted(id, id + 20),
                "UPDATE Boat SET Price = Price + 1 WHERE Id = " + (nextId - 2),
                "DELETE FROM Boat WHERE Id = " + (nextId - 1 - random.nextInt(50)));
    }

    /** The replica counts the changes that it applies, but not those that committed before its snapshot began. */
    private void awaitEqual(int changesBefore) throws SQLException {
        int last = nextId++;
        db.run("INSERT INTO Boat (Id, Name, Price) VALUES (%d, 'last', 0)".formatted(last));
        await("capture").until(() -> db.recordedIds("dbo_Boat").contains(last));
        List<String> rows = db.rows("SELECT Id, Name, Price FROM Boat ORDER BY Id").stream()
                .map(row -> String.join(" ", row))
                .toList();
        int changes = recorded() - changesBefore;
        await("the replica")
                .ignoreExceptionsInstanceOf(SQLException.class)
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> {
                    assertThat(query("SELECT sum(changes) FROM boat_state")).containsExactly(Integer.toString(changes));
                    assertThat(query("SELECT id || ' ' || name || ' ' || price FROM boat ORDER BY id"))
                            .isEqualTo(rows);
                });
        System.out.printf(
                "The replica has its source's %d rows, after %s changes%n",
                rows.size(), query("SELECT sum(changes) FROM boat_state"));
    }

    private int recorded() {
        return Integer.parseInt(db.value("SELECT COUNT(*) FROM cdc.dbo_Boat_CT WHERE __$operation <> 3"));
    }

    private List<String> checkpoint() throws SQLException {
        return query("SELECT resume_position FROM tailrace_checkpoint");
    }

    private List<String> query(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = postgres.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
        }
        return values;
    }
}
