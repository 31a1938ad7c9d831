package dev.tailrace.sandbox.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.sandbox.api.SqlType.Kind;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import io.vertx.mssqlclient.MSSQLConnection;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The Vert.x client against the wire protocol alone. */
class VertxWireTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static MSSQLConnection shared;

    @BeforeAll
    static void open() throws Exception {
        shared = connect(options().setPacketSize(32_767));
    }

    @AfterAll
    static void close() throws Exception {
        await(VERTX.close());
    }

    /** This client cannot decode the others, whoever sends them. */
    static Stream<Sample> decodable() {
        var others = List.of(Kind.XML, Kind.HIERARCHYID, Kind.GEOGRAPHY, Kind.GEOMETRY);
        return Sample.ALL.stream()
                .filter(sample -> !others.contains(sample.type().kind()));
    }

    @ParameterizedTest
    @MethodSource("decodable")
    void everyTypeArrivesWithItsValueAndItsNull(Sample sample) throws Exception {
        EchoServer.answerWith(sample.type(), sample.value());
        var rows = await(shared.query("select").execute()).iterator();
        Row first = rows.next();
        assertThat(first.getValue(1)).isNull();
        assertSame(first.getValue(2), sample);
        assertThat(rows.next().getValue(2)).isNull();
    }

    @ParameterizedTest
    @MethodSource("decodable")
    void everyValueSurvivesAsAParameter(Sample sample) throws Exception {
        assertSame(echo(shared, forVertx(sample)), sample);
    }

    @Test
    void aPreparedStatementCanBeReusedAndClosed() throws Exception {
        var statement = await(shared.prepare("echo @p1"));
        for (long value = 0; value < 3; value++) {
            assertThat(only(statement.query().execute(Tuple.of(value)))).isEqualTo(value);
        }
        await(statement.close());
        assertThat(echo(shared, null)).isNull();
    }

    @Test
    void anErrorLeavesTheConnectionUsable() throws Exception {
        assertThatThrownBy(() -> await(shared.preparedQuery("fail @p1").execute(Tuple.of(1))))
                .hasMessageContaining("208");
        assertThat(echo(shared, "still here")).isEqualTo("still here");
    }

    @Test
    void theCertificateCanBeTrustedThroughAGateway() throws Exception {
        var trust = new PemTrustOptions().addCertValue(Buffer.buffer(EchoServer.CERTIFICATE.pem()));
        try (Listener gateway = EchoServer.LISTENER.openGateway(0)) {
            var connection = connect(options()
                    .setPort(gateway.port())
                    .setSsl(true)
                    .setPemTrustOptions(trust)
                    .setPacketSize(32_767));
            String text = "Ω".repeat(100_000);
            assertThat(echo(connection, text)).isEqualTo(text);
        }
    }

    private static MSSQLConnectOptions options() {
        return new MSSQLConnectOptions()
                .setHost(Listener.HOST)
                .setPort(EchoServer.LISTENER.port())
                .setUser("sa")
                .setPassword(EchoServer.PASSWORD);
    }

    private static MSSQLConnection connect(MSSQLConnectOptions options) throws Exception {
        return await(MSSQLConnection.connect(VERTX, options));
    }

    private static Object forVertx(Sample sample) {
        return sample.value() instanceof byte[] bytes ? Buffer.buffer(bytes) : sample.value();
    }

    private static void assertSame(Object actual, Sample sample) {
        if (sample.value() instanceof Number) {
            assertThat(new BigDecimal(actual.toString()))
                    .isEqualByComparingTo(new BigDecimal(sample.value().toString()));
        } else {
            assertThat(actual).isEqualTo(forVertx(sample));
        }
    }

    private static Object echo(MSSQLConnection connection, Object value) throws Exception {
        return only(connection.preparedQuery("echo @p1").execute(Tuple.of(value)));
    }

    private static Object only(Future<RowSet<Row>> rows) throws Exception {
        return await(rows).iterator().next().getValue(0);
    }

    private static <T> T await(Future<T> future) throws Exception {
        return future.toCompletionStage().toCompletableFuture().get(20, TimeUnit.SECONDS);
    }
}
