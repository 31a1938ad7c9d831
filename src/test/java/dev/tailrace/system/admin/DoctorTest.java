package dev.tailrace.system.admin;

import static dev.tailrace.client.admin.Finding.Verdict.NOT_CHECKED;
import static dev.tailrace.client.admin.Finding.Verdict.OK;
import static dev.tailrace.client.admin.Finding.Verdict.PROBLEM;
import static dev.tailrace.client.admin.Finding.Verdict.WARNING;
import static dev.tailrace.system.harness.Wait.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Lsn;
import dev.tailrace.client.admin.Admin;
import dev.tailrace.client.admin.Finding;
import dev.tailrace.client.admin.Finding.Verdict;
import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.KnownSubscriber;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.SandboxOnly;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.SqlServer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Provokes each finding, on sandboxes of its own, as some need the server's clock, options or Agent. */
@SandboxOnly
@ExtendWith(ShowLogs.class)
class DoctorTest {
    private static final Map<String, SqlServer> SERVERS = new LinkedHashMap<>();
    private static Sites sites;
    private Site site;
    private Database db;

    @BeforeAll
    static void start() {
        List<String> platforms = List.of("sql-server", "express", "azure-sql", "rds", "cloud-sql");
        List<SqlServer> started = platforms.parallelStream()
                .map(name -> SqlServer.sandbox("--platform", name))
                .toList();
        sites = new Sites()
                .add(started.get(0), true, 14)
                .add(started.get(1), true, 1)
                .add(started.get(2), false, 2);
        sites.add(started.get(3), false, 1).add(started.get(4), false, 1).start();
        platforms.forEach(name -> SERVERS.put(name, started.get(platforms.indexOf(name))));
    }

    @AfterAll
    static void stop() {
        sites.close();
        SERVERS.values().forEach(SqlServer::close);
    }

    static Finding finding(Admin admin, String check) {
        return admin.diagnose().stream()
                .filter(each -> each.check().equals(check))
                .findFirst()
                .orElseThrow();
    }

    private void on(String platform) {
        site = sites.next(SERVERS.get(platform));
        db = site.db();
    }

    /** With the table t captured, and the job stopped. */
    private void capturing(String columns) {
        on("sql-server");
        db.enableCdc();
        db.track("t", columns);
        db.capture();
    }

    private Finding expect(String check, Verdict verdict, String... words) {
        Finding found = await(check + " to be " + verdict)
                .pollInterval(Duration.ofMillis(100))
                .until(() -> finding(site.admin(), check), each -> each.verdict() == verdict);
        Stream.of(words)
                .forEach(word -> assertThat(found.summary() + found.fix() + found.script())
                        .contains(word));
        assertThat(found.fix().isEmpty()).as("only what is fine has no fix").isEqualTo(verdict == OK);
        return found;
    }

    /** The finding's own script must cure it. */
    private void expectAndCure(String check, Verdict verdict, String... words) {
        site.runScript(expect(check, verdict, words).script());
        expect(check, OK);
    }

    private void advanceClock(int minutes) {
        db.run("DECLARE @t datetime2 = DATEADD(minute, " + minutes + ", SYSUTCDATETIME()); EXEC sandbox.set_clock @t");
    }

    private static List<String> with(Admin admin, Verdict... verdicts) {
        return admin.diagnose().stream()
                .filter(each -> List.of(verdicts).contains(each.verdict()))
                .map(Finding::check)
                .toList();
    }

    @Test
    void aHealthySourceRaisesNothingAndWhatTheReaderMayNotSeeIsNotChecked() {
        capturing(Database.ID_AND_V);
        db.startCapture();

        await("health")
                .untilAsserted(
                        () -> assertThat(site.admin().diagnose()).hasSize(17).allMatch(each -> each.verdict() == OK));
        assertThat(with(site.reader(), WARNING, PROBLEM)).isEmpty();
        assertThat(with(site.reader(), NOT_CHECKED)).containsExactly("agent", "retention");
        assertThat(site.readerCli("doctor").result())
                .containsPattern("not checked +agent .*\n +It needs VIEW SERVER STATE");
        db.close();
    }

    @Test
    void cdcThatIsOffOrCapturesNothing() {
        on("sql-server");
        Program doctor = site.cli("doctor");

        assertThat(doctor.awaitExit()).isEqualTo(1);
        assertThat(doctor.out()).containsPattern("PROBLEM +cdc +CDC is off").contains("EXEC sys.sp_cdc_enable_db;");
        site.runScript(expect("cdc", PROBLEM).script());
        expect("cdc", PROBLEM, "no table");
    }

    @Test
    void loginsThatDoNotWork() {
        on("sql-server");
        db.run("DROP USER " + SqlServer.READER);
        expect("connection", PROBLEM, site.name() + ".username");
        assertThat(site.reader().diagnose()).extracting(Finding::check).containsExactly("connection");

        on("sql-server");
        db.server().master().run("ALTER SERVER ROLE sysadmin DROP MEMBER " + Sites.ADMIN);
        try {
            expect("admin-login", PROBLEM, site.name() + ".admin-username");
            assertThat(with(site.admin(), OK)).contains("connection", "edition");
            db.run("CREATE USER " + Sites.ADMIN);
            expect("admin-login", WARNING, "db_owner");
        } finally {
            db.server().master().run("ALTER SERVER ROLE sysadmin ADD MEMBER " + Sites.ADMIN);
        }
    }

    @Test
    void editionsAndTiersWithoutCdc() {
        on("express");
        expect("edition", PROBLEM, "Express");

        on("azure-sql");
        db.run("ALTER DATABASE CURRENT MODIFY (SERVICE_OBJECTIVE = 'S2')");
        expect("edition", PROBLEM, "S3");
    }

    @Test
    void anOwnerThatARestoreLeftBehindAndJobsThatItDidNotBring() {
        capturing(Database.ID_AND_V);
        db.run("CREATE LOGIN gone WITH PASSWORD = 'x'", "ALTER AUTHORIZATION ON DATABASE::" + db.name() + " TO gone");
        db.run("BACKUP DATABASE " + db.name() + " TO DISK = 'owned'");
        db.run("ALTER AUTHORIZATION ON DATABASE::" + db.name() + " TO sa", "DROP LOGIN gone");
        on("sql-server");
        db.disconnect();
        db.server().master().run("RESTORE DATABASE " + db.name() + " FROM DISK = 'owned' WITH REPLACE, KEEP_CDC");

        assertThat(finding(site.reader(), "owner").verdict()).isEqualTo(NOT_CHECKED);
        expectAndCure("owner", PROBLEM, "15517");
        expect("retention", WARNING, "sp_cdc_add_job @job_type = N'cleanup'");
        expect("capture-job", PROBLEM, "sp_cdc_add_job @job_type = N'capture'");
    }

    @Test
    void aStoppedAgentOrJobWhichHoldsTheLog() {
        capturing(Database.ID_AND_V);
        db.run("EXEC sandbox.set_agent 0", "INSERT INTO t VALUES (1, 1)");
        try {
            expect("agent", PROBLEM, "not running");
        } finally {
            db.run("EXEC sandbox.set_agent 1");
        }
        db.stopCapture();
        db.run("INSERT INTO t VALUES (2, 2)");

        expect("log", WARNING, "cannot be truncated");
        expect("latency", NOT_CHECKED);
        expectAndCure("capture-job", PROBLEM, "has stopped");
        expect("log", OK);
        db.stopCapture();
    }

    @Test
    void scansThatFailAreReportedWithoutTheirValues() {
        capturing("id int PRIMARY KEY, v varchar(20)");
        db.capture("INSERT INTO t VALUES (1, 'private')", "DELETE FROM t");
        db.run("ALTER TABLE t ALTER COLUMN v int");
        assertThatThrownBy(() -> db.run("EXEC sys.sp_cdc_scan")).hasMessageContaining("245");

        expect("capture-errors", PROBLEM, "245");
        expect("capture-job", PROBLEM, "failed");
        assertThat(site.admin().diagnose().toString()).doesNotContain("private");

        db.track("u");
        db.disable("t", "dbo_t");
        db.capture();
        expect("capture-errors", WARNING, "245");
    }

    @Test
    void captureThatLags() {
        capturing(Database.ID_AND_V);
        db.run("INSERT INTO t VALUES (1, 1)");
        advanceClock(10);
        db.run("EXEC sys.sp_cdc_scan @maxscans = 1");

        assertThat(expect("latency", WARNING, "--max-trans").summary()).containsPattern("6\\d\\d s");
    }

    @Test
    void theGrantScriptHasWhatIsMissingAndNoMore() {
        on("sql-server");
        db.run("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE uncaptured (id int)");
        site.admin().apply(SetupChange.enable(TableSetup.of("t").withRole("gate")));
        String user = "[" + SqlServer.READER + "];";

        assertThat(expect("grants", PROBLEM).script().lines().filter(line -> !line.matches("GO|USE .*")))
                .containsExactly(
                        "GRANT SELECT ON SCHEMA::cdc TO " + user,
                        "GRANT SELECT ON [dbo].[t] TO " + user,
                        "ALTER ROLE [gate] ADD MEMBER " + user,
                        "GRANT VIEW DATABASE STATE TO " + user);
        assertThat(with(site.reader(), WARNING, PROBLEM)).containsExactly("grants");
        assertThat(with(site.reader(), NOT_CHECKED))
                .contains(
                        "capture-errors",
                        "latency",
                        "masked-columns",
                        "uncaptured-columns",
                        "old-instances",
                        "large-values");

        // The reader alone learns of the tables only once it may read the cdc schema.
        site.runScript(finding(site.reader(), "grants").script());
        site.runScript(finding(site.reader(), "grants").script());
        expect("grants", OK);
        db.run("REVOKE VIEW DATABASE STATE FROM " + SqlServer.READER);
        expectAndCure("grants", WARNING, "VIEW DATABASE STATE");
    }

    @Test
    void columnsThatAreMaskedLargeOrUncaptured() {
        capturing("id int PRIMARY KEY, email varchar(50) MASKED WITH (FUNCTION = 'default()'), notes nvarchar(max)");
        expectAndCure("masked-columns", WARNING, "dbo.t.email");
        expectAndCure("large-values", WARNING, "dbo.t.notes", "65536");

        db.capture("ALTER TABLE t ADD colour int");
        expect("uncaptured-columns", WARNING, "dbo.t.colour");
        site.admin().apply(new SetupChange.Roll(TableSetup.of("t").excluding("email")));
        expect("uncaptured-columns", OK, "Left out: dbo.t.email");
        expect("old-instances", WARNING, "dbo.t");
    }

    @Test
    void textWhoseCollationIsNotTheDatabases() {
        on("sql-server");
        String other = " COLLATE Latin1_General_BIN2";
        db.create(
                "t",
                "id int PRIMARY KEY, a char(2)%1$s, b varchar(9)%1$s, c text%1$s, wide nvarchar(9)%1$s, plain varchar(9), spare varchar(9)%1$s"
                        .formatted(other));
        site.admin().apply(SetupChange.enable(TableSetup.of("t").excluding("spare")));

        assertThat(expect("collations", WARNING, "dbo.t.a", "dbo.t.b", "dbo.t.c", "nvarchar")
                        .summary())
                .doesNotContain("wide", "plain", "spare");

        site.admin().apply(new SetupChange.Roll(TableSetup.of("t").excluding("a", "b", "c", "spare")));
        expect("collations", WARNING, "dbo.t.a");
    }

    @Test
    void aSubscriptionThatCleanupIsAboutToOvertakeOrHas() {
        capturing(Database.ID_AND_V);
        String slow = site.subscribe("t");
        advanceClock(60 * 48);
        db.capture("INSERT INTO t VALUES (1, 1)");
        expect("retention", OK, "4320 minutes");
        assertThat(site.admin()
                        .plan(SetupChange.jobs(JobSettings.NONE.withRetention(Duration.ofDays(1))))
                        .steps()
                        .get(0)
                        .hurts())
                .extracting(KnownSubscriber::name)
                .containsExactly(slow);

        advanceClock(60 * 12);
        Lsn head = db.capture("INSERT INTO t VALUES (2, 2)");
        expect("retention", WARNING, slow);

        db.cleanUp("dbo_t", head);
        expect("retention", PROBLEM, slow);
    }

    @ParameterizedTest
    @CsvSource({
        "azure-sql, sys.sp_cdc_enable_db",
        "rds, msdb.dbo.rds_cdc_enable_db",
        "cloud-sql, msdb.dbo.gcloudsql_cdc_enable_db"
    })
    void eachHostIsSetUpItsOwnWayAndRaisesNoFalseAlarm(String platform, String procedure) {
        on(platform);
        db.create("t", Database.ID_AND_V);
        JobSettings jobs = JobSettings.NONE.withRetention(Duration.ofDays(7));
        if (platform.equals("azure-sql")) {
            jobs = new JobSettings(2000, null, Duration.ofSeconds(1), jobs.retention(), null);
        }
        SetupChange setup = new SetupChange.Setup(List.of(TableSetup.of("t")), jobs, true, false);

        assertThat(site.reader().plan(setup).steps().get(0).sql()).contains(procedure);
        site.admin().apply(setup);
        site.runScript(finding(site.admin(), "grants").script());

        await("a scan").until(() -> finding(site.reader(), "capture-job").verdict() == OK);
        assertThat(site.admin().plan(setup).steps()).isEmpty();
        assertThat(with(site.reader(), WARNING, PROBLEM)).isEmpty();
        assertThat(with(site.reader(), NOT_CHECKED))
                .isEqualTo(platform.equals("azure-sql") ? List.of() : List.of("retention"));
        expect("retention", OK, "10080 minutes");

        SetupChange off = new SetupChange.DisableDatabase();
        site.admin().apply(off, site.admin().plan(off), false);
        assertThat(site.admin().describe().enabled()).isFalse();
    }
}
