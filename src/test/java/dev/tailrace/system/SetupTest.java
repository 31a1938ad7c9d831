package dev.tailrace.system;

import static dev.tailrace.system.harness.Changes.ids;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Change;
import dev.tailrace.client.End;
import dev.tailrace.client.Position;
import dev.tailrace.client.SourceInfo;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.TableSelection;
import dev.tailrace.system.harness.Cli;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.FaultyProxy;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.Service;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.Source;
import dev.tailrace.system.harness.SqlServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One service, configured by environment variables, most of whose sources are set up wrongly. */
@ExtendWith(ShowLogs.class)
class SetupTest {
    private static final String WRONG_PASSWORD = "Not-the-password-1";

    @AutoClose
    private static Database db;

    @AutoClose
    private static Database plain;

    @AutoClose
    private static FaultyProxy deadEnd;

    private static SqlServer impostor;

    @AutoClose
    private static Service service;

    @BeforeAll
    static void start() {
        SqlServer server = SqlServer.shared();
        db = server.newDatabase();
        db.track("t");
        db.capture("INSERT t VALUES (1, 0)");
        plain = server.newDatabaseWithoutCdc();
        deadEnd = new FaultyProxy(server);
        deadEnd.refuse();
        Service.Builder settings = Service.of(
                new Source("good", db),
                new Source("password", db).set("password", WRONG_PASSWORD),
                new Source("unreachable", db).through(deadEnd),
                new Source("nocdc", plain),
                new Source("untrusted", db).set("tls", "verify").without("tls-ca"),
                new Source("clear", db).set("tls", "off"));
        if (server.isSandbox()) {
            impostor = SqlServer.sandbox("--certificate-name", "another.example");
            Database theirs = impostor.newDatabase();
            theirs.track("t");
            theirs.capture("INSERT t VALUES (1, 0)");
            settings.add(new Source("misnamed", theirs)).add(new Source("trusting", theirs).set("tls", "trust"));
        }
        service = settings.set("tailrace.max-value-size", "1M").inEnvironment().start();
    }

    @AfterAll
    static void stop() {
        if (impostor != null) {
            impostor.close();
        }
    }

    @Test
    void brokenSourcesAreListedWithTheirProblemsAndStopNoOther() {
        await("each source to be tried")
                .untilAsserted(() -> assertThat(service.client().listSources())
                        .filteredOn(source -> !source.status().problem().isEmpty())
                        .extracting(SourceInfo::name)
                        .contains("password", "unreachable", "nocdc", "untrusted")
                        .doesNotContain("good"));

        assertThat(ids(readT("good"))).containsExactly(1);
        assertThat(ids(readT("clear"))).containsExactly(1);
    }

    @Test
    void aWrongPasswordNamesTheSettingAndIsNeverPrinted() {
        Cli.assertFails(tail("password"), "SOURCE_LOGIN_FAILED")
                .contains("tailrace.sources.password.password")
                .doesNotContain(WRONG_PASSWORD);
        assertThat(service.process().log()).doesNotContain(WRONG_PASSWORD, SqlServer.READER_PASSWORD);
    }

    @Test
    void anUnreachableHostIsNamedWithItsSetting() {
        Cli.assertFails(tail("unreachable"), "SOURCE_UNAVAILABLE")
                .contains(deadEnd.endpoint(), "tailrace.sources.unreachable.url");
    }

    @Test
    void aDatabaseWithoutCdcIsToldHowToEnableIt() {
        Cli.assertFails(tail("nocdc"), "CDC_NOT_ENABLED").contains(plain.name(), "sys.sp_cdc_enable_db");
    }

    @Test
    void anUnknownSourceIsAnsweredWithTheKnownOnes() {
        assertThatThrownBy(() -> service.client().listTables("god"))
                .hasMessageStartingWith("SOURCE_NOT_FOUND")
                .hasMessageContaining("good");
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        assertThatThrownBy(() -> service.client().listTables("untrusted"))
                .hasMessageContainingAll("SOURCE_UNAVAILABLE", "certificate", "tailrace.sources.untrusted.tls-ca");
    }

    @Test
    @SandboxOnly
    void aTrustedCertificateForAnotherHostNameIsRefused() {
        assertThatThrownBy(() -> service.client().listTables("misnamed"))
                .hasMessageContainingAll("SOURCE_UNAVAILABLE", "certificate", "host name");
        assertThat(ids(readT("trusting"))).containsExactly(1);
    }

    @Test
    void aValuePastTheLimitIsRefusedByTableColumnAndPosition() {
        db.allowLargeValues();
        db.track("large", "id int PRIMARY KEY, doc varchar(max)");
        db.capture(
                "INSERT large VALUES (1, 'small')",
                "INSERT large VALUES (2, REPLICATE(CAST('x' AS varchar(max)), 1048577))",
                "INSERT large VALUES (3, 'small')");
        SubscriptionRequest request =
                SubscriptionRequest.of("good", Start.earliest()).until(End.caughtUp());

        Collector whole = new Collector(service.client(), request.withTables("large"));
        Collector narrow = new Collector(
                service.client(), request.withTables(TableSelection.of("large").withColumns("id")));

        assertThat(whole.awaitFailure())
                .hasMessageContainingAll("VALUE_TOO_LARGE", "dbo.large", "doc", "tailrace.max-value-size");
        assertThat(ids(whole.changes())).containsExactly(1);
        assertThat(ids(narrow.awaitEnd().changes())).containsExactly(1, 2, 3);
        Position named = new Position(whole.awaitFailure().detail().replaceFirst(".* position ", ""));
        Collector past =
                new Collector(service.client(), request.from(Start.after(named)).withTables("large"));
        assertThat(ids(past.awaitEnd().changes())).containsExactly(3);
    }

    @Test
    void itRefusesToStartOffLoopbackWithoutAuthentication() {
        try (Program exposed = Service.of(new Source("good", db))
                .set("quarkus.http.host", "0.0.0.0")
                .launch()) {
            await("the service to decide")
                    .until(() -> !exposed.isAlive() || exposed.out().contains("Listening on"));

            assertThat(exposed.log())
                    .doesNotContain("Listening on")
                    .contains("quarkus.http.host=0.0.0.0", "tailrace.allow-unauthenticated");
            assertThat(exposed.awaitExit()).isNotZero();
        }
    }

    private static Program tail(String source) {
        return Cli.start(service.endpoint(), source, "tail", "--from", "now");
    }

    private static List<Change> readT(String source) {
        SubscriptionRequest request =
                SubscriptionRequest.of(source, Start.earliest()).withTables("t");
        return new Collector(service.client(), request.until(End.caughtUp()))
                .awaitEnd()
                .changes();
    }

    @Test
    void aSettingsFileThatWouldBeMisreadIsRefusedWithTheCause() {
        String settings = "tailrace.max-subscribers=9\ntailrace.cache-size=8M\n";
        Map.of(settings.replace('\n', '\r'), "CR alone", "\uFEFF" + settings, "byte order mark")
                .forEach((text, cause) -> {
                    Path file = Program.write("misread.properties", text);
                    try (Program refused = Service.of(new Source("good", db))
                            .set("quarkus.config.locations", file.toUri().toString())
                            .launch()) {
                        assertThat(refused.awaitExit()).isNotZero();
                        assertThat(refused.log()).contains(cause);
                    }
                });
    }
}
