package dev.tailrace.system.operations;

import static dev.tailrace.system.harness.Changes.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.client.End;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What is particular to JDBC URLs. {@code -Dtailrace.driver=jdbc} runs all other tests on that driver too. */
@SandboxOnly
@ExtendWith(ShowLogs.class)
class JdbcDriverTest {
    private static final String PASSWORD = "Pä;ss-ß-密-1";
    private static Database db;
    private static SqlServer stranger;
    private static Service service;

    @BeforeAll
    static void start() {
        SqlServer server = SqlServer.shared();
        db = server.newDatabase();
        db.track(
                "t",
                "id int PRIMARY KEY, [what?] uniqueidentifier, [@P1]] ?] varbinary(9), d date, t time(7), dt datetime,"
                        + " sdt smalldatetime, dt2 datetime2(7), dto datetimeoffset(7), m money, r real, b tinyint");
        db.capture("""
                INSERT t VALUES
                  (1, '00112233-4455-6677-8899-AABBCCDDEEFF', 0x00FF, '0001-01-01', '00:00:00.0000001', '1753-01-01',
                   '1900-01-01', '0001-01-01', '0001-01-01T00:00:00.0000001-14:00', -922337203685477.5808, 1.1, 255),
                  (2, NULL, 0x, '1582-10-10', '23:59:59.9999999', '9999-12-31T23:59:59.997', '2079-06-06T23:59:00',
                   '1582-10-10T01:02:03.1234567', '1582-10-10T01:02:03.1234567+05:45', 0.0001, 0, 0),
                  (3, NULL, NULL, '9999-12-31', '02:50', '2024-09-29T02:50:00.003', '2024-09-29T02:50:00',
                   '2024-09-29T02:50:00', '9999-12-31T23:59:59.9999999+14:00', NULL, NULL, NULL),
                  (4, NULL, NULL, '1500-03-01', NULL, NULL, NULL, NULL, '1500-03-01T00:10:00+01:00', NULL, NULL, NULL),
                  (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1969-12-31T23:59:59.9999999-00:30', NULL, NULL, NULL),
                  (6, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
        server.master().run("CREATE LOGIN wide WITH PASSWORD = N'" + PASSWORD + "'");
        db.run("CREATE USER wide FOR LOGIN wide; GRANT SELECT ON SCHEMA::cdc TO wide; GRANT SELECT ON t TO wide");
        stranger = SqlServer.sandbox("--certificate-name", "another.example");
        String url = url(server);
        service = Service.of(
                        new Source("vertx", db).set("url", "sqlserver://127.0.0.1:" + server.port() + "/" + db.name()),
                        new Source("jdbc", db).set("url", url + ";applicationIntent=ReadOnly"),
                        new Source("wide", db)
                                .set("url", url)
                                .set("username", "wide")
                                .without("password")
                                .set(
                                        "password-file",
                                        Program.write("wide-password", PASSWORD).toString()),
                        new Source("inline", db)
                                .set(
                                        "url",
                                        url + ";user=" + SqlServer.READER + ";password=" + SqlServer.READER_PASSWORD)
                                .without("username")
                                .without("password"),
                        new Source("wrong", db)
                                .set("url", url + ";password=hunter2")
                                .without("password"),
                        new Source("untrusted", db).set("url", url).without("tls-ca"),
                        new Source("misnamed", db)
                                .set("url", url(stranger))
                                .set("tls-ca", stranger.certificate().toString()))
                .set("user.timezone", "Pacific/Chatham")
                .start();
    }

    private static String url(SqlServer server) {
        return "jdbc:sqlserver://localhost:" + server.port() + ";databaseName=" + db.name();
    }

    @AfterAll
    static void stop() {
        service.close();
        stranger.close();
        db.close();
    }

    @Test
    void givesTheSameValuesAsTheOtherDriver() {
        List<String> changes = read("jdbc");

        assertThat(changes).hasSize(6).containsExactlyElementsOf(read("vertx"));
        assertThat(changes.get(1)).contains("1582-10-10T01:02:03.1234567+05:45");
        assertThat(changes.get(3)).contains("1500-03-01T00:10:00.0000000+01:00");
    }

    @Test
    void takesAnyPasswordAndALoginInTheUrl() {
        assertThat(read("wide")).hasSize(6).isEqualTo(read("inline"));
    }

    @Test
    void aRefusedLoginNeverShowsTheUrl() {
        assertThat(problem("wrong")).contains("error 18456");
        assertThat(service.process().log()).doesNotContain("hunter2", SqlServer.READER_PASSWORD, "jdbc:sqlserver");
    }

    @Test
    void checksTheCertificatesChainAndName() {
        assertThat(problem("untrusted")).contains("certificate is not trusted");
        assertThat(problem("misnamed")).contains("certificate is not trusted");
    }

    @Test
    void refusesAUrlThatWeakensTheTlsSettings() {
        Source weakened = new Source("a", db).set("url", url(db.server()) + ";trustServerCertificate=true");

        Program refused = Service.of(weakened).launch();

        assertThat(refused.awaitExit()).isNotZero();
        assertThat(refused.log()).contains("contradicts tailrace.sources.a.tls or tls-ca");
    }

    private static List<String> read(String source) {
        SubscriptionRequest all =
                SubscriptionRequest.of(source, Start.earliest()).until(End.caughtUp());
        try (Collector changes = new Collector(service.client(), all)) {
            return show(changes.awaitEnd().changes());
        }
    }

    private static String problem(String source) {
        return service.process()
                .awaitOutput("Cannot read source '" + source + "'.*\\R")
                .group();
    }
}
