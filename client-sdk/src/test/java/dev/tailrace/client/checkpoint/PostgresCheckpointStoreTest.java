package dev.tailrace.client.checkpoint;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

@Tag("external")
class PostgresCheckpointStoreTest extends JdbcStoreContract {
    private final String url =
            requireNonNull(System.getenv("TAILRACE_TEST_POSTGRES_URL"), "Set TAILRACE_TEST_POSTGRES_URL to a JDBC URL");

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    @Override
    DataSource dataSource(String schema) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setURL(url);
        source.setCurrentSchema(schema);
        return source;
    }

    @Test
    void anErrorThatTheWorkSwallowsDoesNotLoseTheBatch() throws Exception {
        boats.insert(new Boat(1));

        assertThatThrownBy(() -> run((connection, batch) -> {
                    copy(connection, batch);
                    assertThatThrownBy(() -> execute(connection, "SELECT 1 / 0"))
                            .isInstanceOf(SQLException.class);
                }))
                .hasMessageContaining("transaction is aborted");
        run(JdbcStoreContract::copy);

        assertThat(copied()).containsExactly(1);
    }
}
