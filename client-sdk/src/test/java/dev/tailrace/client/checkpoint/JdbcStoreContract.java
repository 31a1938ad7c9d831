package dev.tailrace.client.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Batch;
import dev.tailrace.client.Change;
import dev.tailrace.client.HandlerException;
import dev.tailrace.client.Position;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the JDBC store adds, on any database. Each test has a schema of its own. */
abstract class JdbcStoreContract extends CheckpointStoreContract {
    private final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    private Connection admin;

    abstract DataSource dataSource(String schema);

    @Override
    JdbcCheckpointStore open() {
        return new JdbcCheckpointStore(dataSource(schema), "it's mine");
    }

    /** Connects without naming a schema. */
    abstract Connection connect() throws SQLException;

    @BeforeEach
    void createTables() throws SQLException {
        admin = connect();
        execute(admin, "CREATE SCHEMA " + schema);
        try (Connection connection = dataSource(schema).getConnection()) {
            execute(connection, JdbcCheckpointStore.CREATE_TABLE);
            execute(connection, "CREATE TABLE copied (id int)");
        }
    }

    @AfterEach
    void dropTables() throws SQLException {
        execute(admin, "DROP SCHEMA " + schema + " CASCADE");
        admin.close();
    }

    @Test
    void effectsAndCheckpointCommitTogetherOrNotAtAll() throws Exception {
        IntStream.rangeClosed(1, 3).mapToObj(Boat::new).forEach(boats::insert);

        assertThatThrownBy(() -> run((connection, batch) -> {
                    copy(connection, batch);
                    assertThat(batch.changes().get(0).key()).isEqualTo("1");
                }))
                .isInstanceOf(HandlerException.class);
        assertThat(copied()).containsExactly(1);
        run(JdbcStoreContract::copy);

        assertThat(copied()).containsExactly(1, 2, 3);
    }

    @Test
    void ofTwoConsumersWithOneNameOnlyOneMovesOn() throws Exception {
        for (Position next : List.of(FIRST, SECOND)) {
            JdbcCheckpointStore winner = open();
            JdbcCheckpointStore loser = open();
            assertThat(winner.load()).isEqualTo(loser.load());

            winner.save(next);

            assertThatThrownBy(() -> loser.save(new Position("t1.other"))).isInstanceOf(SQLException.class);
            assertThat(open().load()).contains(next);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"setAutoCommit", "close"})
    void aFailureAfterTheCommitDoesNotFailTheBatch(String failing) throws Exception {
        IntStream.rangeClosed(1, 2).mapToObj(Boat::new).forEach(boats::insert);
        JdbcCheckpointStore store = new JdbcCheckpointStore(
                proxy(DataSource.class, (self, method, arguments) -> failingAfterCommit(failing)), "flaky");

        subscriber(store).onBatch(store.transactional(JdbcStoreContract::copy)).await();

        assertThat(copied()).containsExactly(1, 2);
    }

    private Connection failingAfterCommit(String failing) throws SQLException {
        Connection real = dataSource(schema).getConnection();
        AtomicBoolean committed = new AtomicBoolean();
        return proxy(Connection.class, (self, method, arguments) -> {
            Object result = method.invoke(real, arguments);
            if (committed.get() && method.getName().equals(failing)) {
                throw new SQLException("The connection is lost");
            }
            committed.compareAndSet(false, method.getName().equals("commit"));
            return result;
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(JdbcStoreContract.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    void run(JdbcCheckpointStore.Work work) throws InterruptedException {
        JdbcCheckpointStore store = open();
        subscriber(store).onBatch(store.transactional(work)).await();
    }

    static void copy(Connection connection, Batch batch) throws SQLException {
        for (Change change : batch.changes()) {
            execute(connection, "INSERT INTO copied VALUES (" + change.row().getInt("id") + ")");
        }
    }

    List<Integer> copied() throws SQLException {
        List<Integer> ids = new ArrayList<>();
        try (Statement select = admin.createStatement();
                ResultSet rows = select.executeQuery("SELECT id FROM " + schema + ".copied ORDER BY id")) {
            while (rows.next()) {
                ids.add(rows.getInt(1));
            }
        }
        return ids;
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
