package dev.tailrace.sandbox.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.microsoft.sqlserver.jdbc.SQLServerPreparedStatement;
import dev.tailrace.sandbox.api.SqlType;
import dev.tailrace.sandbox.api.SqlType.Kind;
import dev.tailrace.sandbox.api.TypedValue;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Microsoft's JDBC driver against the wire protocol alone. */
class JdbcWireTest {
    private static final String SAMPLES = "dev.tailrace.sandbox.tds.Sample#ALL";
    private static Connection shared;

    @BeforeAll
    static void open() throws SQLException {
        shared = connect(EchoServer.LISTENER.port(), "trustServerCertificate=true");
    }

    @AfterAll
    static void close() throws SQLException {
        shared.close();
    }

    private static Connection connect(int port, String options) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlserver://127.0.0.1:%d;user=sa;password=%s;socketTimeout=20000;%s"
                .formatted(port, EchoServer.PASSWORD, options));
    }

    @ParameterizedTest
    @FieldSource(SAMPLES)
    void everyTypeArrivesWithItsNameItsValueAndItsNull(Sample sample) throws SQLException {
        EchoServer.answerWith(sample.type(), sample.value());
        try (ResultSet rows = shared.createStatement().executeQuery("select")) {
            assertThat(rows.getMetaData().getColumnTypeName(1))
                    .isEqualTo(sample.type().kind().name().toLowerCase(Locale.ROOT));
            rows.next();
            assertThat(rows.getString(2)).isNull();
            assertThat(rows.getObject(3, sample.value().getClass())).isEqualTo(sample.value());
            rows.next();
            assertThat(rows.getString(3)).isNull();
        }
    }

    @ParameterizedTest
    @FieldSource(SAMPLES)
    void everyValueSurvivesAsAParameter(Sample sample) throws SQLException {
        try (var statement = shared.prepareStatement("echo ?").unwrap(SQLServerPreparedStatement.class)) {
            switch (sample.type().kind()) {
                case MONEY -> statement.setMoney(1, (BigDecimal) sample.value());
                case TIME -> statement.setObject(1, LocalDate.EPOCH.atTime((LocalTime) sample.value()));
                case XML -> {
                    var xml = shared.createSQLXML();
                    xml.setString((String) sample.value());
                    statement.setSQLXML(1, xml);
                }
                default -> statement.setObject(1, sample.value());
            }
            ResultSet rows = statement.executeQuery();
            rows.next();
            assertThat(rows.getObject(1, sample.value().getClass())).isEqualTo(sample.value());
        }
    }

    static Stream<Sample> variantSamples() {
        var kinds = List.of(
                Kind.BIT,
                Kind.INT,
                Kind.BIGINT,
                Kind.FLOAT,
                Kind.DECIMAL,
                Kind.MONEY,
                Kind.NCHAR,
                Kind.CHAR,
                Kind.BINARY);
        return Sample.ALL.stream().filter(sample -> kinds.contains(sample.type().kind()));
    }

    @ParameterizedTest
    @MethodSource("variantSamples")
    void aVariantCarriesItsBaseType(Sample sample) throws SQLException {
        EchoServer.answerWith(SqlType.of(Kind.SQL_VARIANT), new TypedValue(sample.type(), sample.value()));
        try (ResultSet rows = shared.createStatement().executeQuery("select")) {
            rows.next();
            assertThat(rows.getObject(3, sample.value().getClass())).isEqualTo(sample.value());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"encrypt=false", "encrypt=false;packetSize=512", "trustServerCertificate=true;packetSize=32767"})
    void longValuesCrossPacketsWhateverTheEncryption(String options) throws SQLException {
        try (Connection connection = connect(EchoServer.LISTENER.port(), options)) {
            assertEchoes(connection, "Ω".repeat(100_000));
        }
    }

    @Test
    void theCertificateNamesTheHost(@TempDir Path folder) throws Exception {
        var pem = new ByteArrayInputStream(EchoServer.CERTIFICATE.pem().getBytes(StandardCharsets.US_ASCII));
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "sandbox", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        Path file = folder.resolve("trusted.jks");
        try (var out = Files.newOutputStream(file)) {
            trusted.store(out, new char[0]);
        }
        try (Connection connection = connect(EchoServer.LISTENER.port(), "trustStore=" + file)) {
            assertEchoes(connection, "verified");
        }
    }

    @Test
    void aGatewaySendsTheClientOn() throws Exception {
        try (Listener gateway = EchoServer.LISTENER.openGateway(0);
                Connection connection = connect(gateway.port(), "trustServerCertificate=true")) {
            assertEchoes(connection, "redirected");
        }
    }

    @Test
    void aWrongPasswordIsRefused() {
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> connect(EchoServer.LISTENER.port(), "encrypt=false;password=wrong"))
                .matches(error -> error.getErrorCode() == 18456);
    }

    @Test
    void aPreparedStatementCanBeReusedAndBatched() throws SQLException {
        try (var insert = shared.prepareStatement("insert ?")) {
            for (int count = 1; count <= 4; count++) {
                insert.setInt(1, count);
                assertThat(insert.executeUpdate()).isEqualTo(count);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 2, 3, 4);
        }
    }

    @Test
    void outputParametersComeBack() throws SQLException {
        try (var call = shared.prepareCall("echo ?, ?")) {
            call.setInt(1, 1);
            call.setString(2, "there and back");
            call.registerOutParameter(2, Types.NVARCHAR);
            call.execute();
            assertThat(call.getString(2)).isEqualTo("there and back");
        }
    }

    @Test
    void anErrorLeavesTheConnectionUsable() throws SQLException {
        try (var statement = shared.prepareStatement("fail ?")) {
            statement.setInt(1, 1);
            for (int i = 0; i < 3; i++) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(statement::executeQuery)
                        .matches(error -> error.getErrorCode() == 208);
            }
        }
        assertEchoes(shared, "still here");
    }

    @Test
    void cancellingStopsAnEndlessResult() throws SQLException {
        EchoServer.answerWith(SqlType.of(Kind.INT), 1);
        try (var statement = shared.createStatement()) {
            statement.executeQuery("endless").next();
            statement.cancel();
        }
        assertEchoes(shared, "still here");
    }

    private static void assertEchoes(Connection connection, String text) throws SQLException {
        try (var statement = connection.prepareStatement("echo ?")) {
            statement.setString(1, text);
            ResultSet rows = statement.executeQuery();
            rows.next();
            assertThat(rows.getString(1)).isEqualTo(text);
        }
    }
}
