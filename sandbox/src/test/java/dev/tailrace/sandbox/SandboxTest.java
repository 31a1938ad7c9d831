package dev.tailrace.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.microsoft.sqlserver.jdbc.SQLServerConnectionPoolDataSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import javax.sql.PooledConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
    private static final String PASSWORD = "Sandb0x-test";
    private static final String URL = "jdbc:sqlserver://127.0.0.1:%d;encrypt=false;applicationName=a \"test\"";

    @Test
    void theLogHoldsEachExecutionWithoutItsValues(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("statements.jsonl");
        try (Sandbox sandbox = Sandbox.builder(PASSWORD).statementLog(log).start();
                var connection = DriverManager.getConnection(URL.formatted(sandbox.port()), "sa", PASSWORD);
                var statement = connection.prepareStatement("SELECT\n?")) {
            statement.setString(1, "secret");
            for (int i = 0; i < 3; i++) {
                statement.executeQuery().close();
            }

            assertThat(Files.readAllLines(log))
                    .hasSize(3)
                    .allSatisfy(line -> assertThat(line)
                            .isEqualToIgnoringWhitespace(
                                    "{\"application\":\"a \\\"test\\\"\",\"sql\":\"SELECT\\n@P0\"}"));
        }
    }

    @Test
    void theZoneAndTheVersionShowThroughTheGateway() throws Exception {
        try (Sandbox sandbox = Sandbox.builder(PASSWORD)
                        .timeZone(ZoneId.of("Asia/Kolkata"))
                        .version(2019)
                        .redirectPort(0)
                        .start();
                var connection = DriverManager.getConnection(URL.formatted(sandbox.redirectPort()), "sa", PASSWORD);
                var rows =
                        connection.createStatement().executeQuery("SELECT DATEPART(TZOFFSET, SYSDATETIMEOFFSET())")) {
            rows.next();
            assertThat(rows.getInt(1)).isEqualTo(330);
            assertThat(connection.getMetaData().getDatabaseMajorVersion()).isEqualTo(15);
        }
    }

    @Test
    void aPooledConnectionIsResetAndCanPrepareAhead() throws Exception {
        try (Sandbox sandbox = Sandbox.builder(PASSWORD).start()) {
            var source = new SQLServerConnectionPoolDataSource();
            source.setURL(URL.formatted(sandbox.port()) + ";prepareMethod=prepare");
            PooledConnection pooled = source.getPooledConnection("sa", PASSWORD);
            try (var first = pooled.getConnection()) {
                first.createStatement().execute("USE tempdb");
            }
            try (var second = pooled.getConnection();
                    var statement = second.prepareStatement("SELECT DB_NAME() + ?")) {
                for (int i = 0; i < 3; i++) {
                    statement.setString(1, "!");
                    var rows = statement.executeQuery();
                    rows.next();
                    assertThat(rows.getString(1)).isEqualTo("master!");
                }
            }
            pooled.close();
        }
    }

    @Test
    void preparedHandlesAreCountedUntilTheyAreFreed() throws Exception {
        try (Sandbox sandbox = Sandbox.builder(PASSWORD).start();
                var connection = DriverManager.getConnection(
                        URL.formatted(sandbox.port())
                                + ";prepareMethod=prepare;serverPreparedStatementDiscardThreshold=1",
                        "sa",
                        PASSWORD)) {
            try (var statement = connection.prepareStatement("SELECT ?")) {
                statement.setInt(1, 1);
                statement.execute();
                statement.execute();
                assertThat(handles(connection)).isOne();
            }
            assertThat(handles(connection)).isZero();
        }
    }

    private static int handles(Connection connection) throws SQLException {
        try (var statement = connection.createStatement();
                var rows = statement.executeQuery("SELECT SUM(handles) FROM sandbox.prepared_handles")) {
            rows.next();
            return rows.getInt(1);
        }
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        try (Sandbox first = Sandbox.builder(PASSWORD).start()) {
            assertThatIOException()
                    .isThrownBy(
                            () -> Sandbox.builder(PASSWORD).port(first.port()).start())
                    .withMessageContaining("127.0.0.1:" + first.port());
        }
    }
}
