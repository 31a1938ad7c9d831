package dev.tailrace.system.admin;

import static dev.tailrace.client.admin.SetupChange.enable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.client.Change;
import dev.tailrace.client.Start;
import dev.tailrace.client.SubscriptionRequest;
import dev.tailrace.client.admin.Admin;
import dev.tailrace.client.admin.CaptureState;
import dev.tailrace.client.admin.Finding;
import dev.tailrace.client.admin.JobSettings;
import dev.tailrace.client.admin.KnownSubscriber;
import dev.tailrace.client.admin.Plan;
import dev.tailrace.client.admin.SetupChange;
import dev.tailrace.client.admin.TableSetup;
import dev.tailrace.system.harness.Collector;
import dev.tailrace.system.harness.Database;
import dev.tailrace.system.harness.Program;
import dev.tailrace.system.harness.ShowLogs;
import dev.tailrace.system.harness.SqlServer;
import dev.tailrace.system.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Enabling, applying, rolling, retiring and disabling. */
@ExtendWith(ShowLogs.class)
class SetupTest {
    private static Sites sites;
    private Site site;
    private Database db;
    private Admin admin;

    @BeforeAll
    static void start() {
        sites = new Sites().add(SqlServer.shared(), true, 15).start();
    }

    @AfterAll
    static void stop() {
        sites.close();
    }

    @BeforeEach
    void take() {
        site = sites.next(SqlServer.shared());
        db = site.db();
        admin = site.admin();
        db.create(
                "Boat",
                "Id int CONSTRAINT pk PRIMARY KEY, Hull int NOT NULL CONSTRAINT uq UNIQUE, Secret int, Price money");
    }

    @AfterEach
    void rest() {
        db.disableCdc();
        db.disconnect();
    }

    @Test
    void aFileTakesAPlainDatabaseToAStreamAndASecondRunChangesNothing() throws IOException {
        db.run("CREATE SCHEMA sales");
        db.run("CREATE TABLE sales.Invoice (Id int PRIMARY KEY)", "CREATE TABLE dbo.Other (Id int PRIMARY KEY)");
        Path file = Files.writeString(Program.file("admin", "capture.yaml"), """
                tables:
                  - SALES.*
                  - table: boat
                    exclude: [secret]
                    instance: boats
                    role: boat_readers
                    filegroup: primary
                    index: UQ
                    net-changes: true
                jobs: {max-trans: 900, max-scans: 20, polling-interval: 0s, retention: 7 days, threshold: 4000}
                """);

        assertThat(site.cli("apply", file.toString()).result()).contains("Done: Capture dbo.Boat as boats.");

        assertThat(db.rows("SELECT capture_instance, role_name, filegroup_name, index_name, supports_net_changes"
                        + " FROM cdc.change_tables WHERE capture_instance = 'boats'"))
                .containsExactly(List.of("boats", "boat_readers", "PRIMARY", "uq", "true"));
        assertThat(site.instances()).containsExactlyInAnyOrder("sales_Invoice", "boats");
        assertThat(site.columns("boats")).containsExactly("Id", "Hull", "Price");
        assertThat(admin.describe().jobs())
                .contains(new JobSettings(900, 20, Duration.ZERO, Duration.ofDays(7), 4000L));
        assertThat(site.cli("apply", file.toString()).result()).isEqualTo("Nothing to do.\n");

        site.runScript(site.cli("doctor", "--grants").result());
        db.run("INSERT INTO Boat VALUES (1, 2, 3, 4)");
        try (Collector stream =
                new Collector(site.service().client(), SubscriptionRequest.of(site.name(), Start.earliest()))) {
            assertThat(stream.awaitChanges(1).get(0).row().get("Hull", Integer.class))
                    .isEqualTo(2);
        }
    }

    @Test
    void withoutAnAdminLoginThereIsOnlyThePlanWhichADbaCanRun() {
        db.run("CREATE TABLE dbo.Unseen (Id int PRIMARY KEY, v int)");
        SetupChange change =
                enable(TableSetup.of("BOAT"), TableSetup.of("Unseen").withColumns("Id"));

        assertThatThrownBy(() -> site.reader().apply(change))
                .hasMessageContainingAll(
                        "ADMIN_NOT_CONFIGURED", "tailrace.sources." + site.name() + "r.admin-username");
        String script = site.reader().plan(change).script();

        assertThat(admin.describe().enabled()).isFalse();
        assertThat(script).contains("cannot see Unseen", "@allow_partition_switch = 0");
        site.runScript(script);
        assertThat(site.instances()).containsExactly("dbo_Boat", "dbo_Unseen");
        assertThat(admin.plan(change).steps()).isEmpty();
        assertThatThrownBy(() -> site.reader().plan(change)).hasMessageContaining("SELECT ON SCHEMA::cdc");
    }

    @Test
    void namesStayNamesWhenRunAndWhenPrinted() {
        List<String> names =
                List.of("a'; DROP TABLE Boat; --", "b]\nGO\nDROP TABLE Boat\r\nGO\n[", "c $(x) */ \"é\", 舟");
        List<TableSetup> tables = new ArrayList<>();
        for (String name : names) {
            String quoted = "[" + name.replace("]", "]]") + "]";
            db.run("CREATE TABLE %1$s (Id int PRIMARY KEY, %1$s int, v int)".formatted(quoted));
            tables.add(TableSetup.of(quoted)
                    .withColumns("id", quoted)
                    .withRole(quoted)
                    .withInstance(quoted));
        }
        SetupChange change = enable(tables.toArray(TableSetup[]::new));
        SetupChange off = new SetupChange.DisableTables(List.of("*"));

        String script = admin.plan(change).script();
        assertThat(script).doesNotContain("$(", "\r");
        site.runScript(script);
        assertThat(site.instances()).isEqualTo(names);
        site.runScript(admin.plan(off).script());
        assertThat(site.instances()).isEmpty();

        admin.apply(change);
        names.forEach(name -> assertThat(site.columns(name)).containsExactly("Id", name));
        assertThat(admin.plan(change).steps()).isEmpty();
        site.runScript(DoctorTest.finding(admin, "grants").script());
        assertThat(DoctorTest.finding(admin, "grants").verdict()).isEqualTo(Finding.Verdict.OK);
        assertThat(db.value("SELECT COUNT(*) FROM Boat")).isEqualTo("0");
    }

    @Test
    void aMistakeAnywhereStopsEverythingAndNamesItsCause() {
        db.create("Heap", "v int");
        TableSetup boat = TableSetup.of("Boat");
        Map<SetupChange, String> mistakes = Map.of(
                enable(boat, TableSetup.of("Baot")), "has no table Baot. It has dbo.Boat, dbo.Heap",
                enable(boat.excluding("Secrte")), "no column spelled 'Secrte'. It has Id, Hull, Secret, Price",
                enable(boat, TableSetup.of("[dbo].[BOAT]")), "listed twice",
                enable(boat.withInstance("ALL")), "is not 'all'",
                enable(boat.withInstance("x"), TableSetup.of("Heap").withInstance("X")), "Another table",
                enable(boat.withRole("r".repeat(129))), "at most 128",
                enable(TableSetup.of("*").excluding("Secret")), "takes no columns",
                enable(new TableSetup("Heap", List.of(), List.of(), null, null, null, null, true, null)),
                        "need a primary key",
                enable(new TableSetup("Boat", List.of(), List.of(), null, null, "fast", null, null, null)),
                        "no filegroup",
                SetupChange.jobs(JobSettings.NONE.withRetention(Duration.ofSeconds(90))), "whole minutes");

        mistakes.forEach(
                (change, cause) -> assertThatThrownBy(() -> admin.apply(change)).hasMessageContaining(cause));

        assertThat(admin.describe().enabled()).isFalse();
    }

    @Test
    void aRollKeepsWhatWasLeftOutAndALiveStreamLosesNothing() {
        db.enableCdc();
        db.enable("Boat", "@captured_column_list = 'Id, Hull, Price'", "@role_name = 'gate'");
        db.run("ALTER ROLE gate ADD MEMBER " + SqlServer.READER);
        db.capture("INSERT INTO Boat VALUES (1, 1, 1, 1)", "ALTER TABLE Boat ADD Colour int");
        SetupChange roll = new SetupChange.Roll(TableSetup.of("boat"));
        SetupChange retire = new SetupChange.Retire(List.of("boat"));

        try (Collector stream =
                new Collector(site.service().client(), SubscriptionRequest.of(site.name(), Start.earliest()))) {
            assertThatThrownBy(() -> admin.apply(enable(TableSetup.of("Boat"))))
                    .hasMessageContaining("with column Secret");
            assertThat(admin.apply(roll).steps())
                    .extracting(Plan.Step::description)
                    .containsExactly("Roll dbo.Boat to dbo_Boat_v2: with column Colour.");
            assertThat(admin.apply(roll).steps()).isEmpty();
            stream.awaitChanges(1);
            Plan early = admin.plan(retire);
            assertThatThrownBy(() -> admin.apply(retire, early, false))
                    .hasMessageContainingAll("INSTANCE_IN_USE", "Capture has not got that far", "stream of anyone");

            stream.awaitThrough(db.capture("INSERT INTO Boat VALUES (2, 2, 2, 2, 7)"));
            admin.apply(retire, admin.plan(retire), false);
            List<Change> all = stream.awaitThrough(db.capture("INSERT INTO Boat VALUES (3, 3, 3, 3, 8)"));

            assertThat(all)
                    .extracting(change -> change.row().get("Id", Integer.class))
                    .containsExactly(1, 2, 3);
            assertThat(all.get(1).row().get("Colour", Integer.class)).isEqualTo(7);
        }
        assertThat(site.columns("dbo_Boat_v2")).containsExactly("Id", "Hull", "Price", "Colour");
        assertThat(admin.describe().instances())
                .extracting(CaptureState.Instance::role)
                .containsExactly("gate");
    }

    @Test
    void anInstanceIsRetiredOnlyOnceItsSubscriptionsHavePassedIt() {
        db.enableCdc();
        db.enable("Boat");
        db.track("Other");
        db.capture("ALTER TABLE Boat ADD Colour int");
        String behind = site.subscribe("boat");
        String unconcerned = site.subscribe("other");
        admin.apply(new SetupChange.Roll(TableSetup.of("Boat")));
        db.capture();

        Program refused = site.cli("retire", "boat", "--yes");
        Program status = site.cli("status");

        assertThat(refused.awaitExit()).isEqualTo(1);
        assertThat(refused.err()).contains("INSTANCE_IN_USE", behind).doesNotContain(unconcerned);
        assertThat(status.result())
                .containsPattern("dbo_Boat .* old, needed by " + behind)
                .contains("retention 3d");
        site.catchUp("boat");
        site.cli("retire", "boat", "--yes").result();
        assertThat(site.instances()).containsExactly("dbo_Other", "dbo_Boat_v2");
    }

    @Test
    void aThirdShapeNeedsTheOldestInstanceRetiredIfNeedBeByForce() {
        db.enableCdc();
        SetupChange file = new SetupChange.Setup(
                List.of(TableSetup.of("Boat").withInstance("boats")), JobSettings.NONE, true, false);
        db.enable("Boat", "@capture_instance = 'boats'");
        db.capture("ALTER TABLE Boat ADD Colour int");
        String behind = site.subscribe("boat");
        admin.apply(file);
        db.capture("ALTER TABLE Boat DROP COLUMN Secret");

        Plan plan = admin.plan(file);

        assertThat(plan.steps().get(0).hurts())
                .extracting(KnownSubscriber::name)
                .containsExactly(behind);
        assertThatThrownBy(() -> admin.apply(file, plan, false)).hasMessageContaining("INSTANCE_IN_USE");
        admin.apply(file, plan, true);
        assertThat(site.instances()).containsExactly("boats_v2", "boats_v3");
        assertThat(admin.plan(file).steps()).isEmpty();
    }

    @Test
    void anInstanceThatTheSettingsPinIsStillNeeded() {
        db.enableCdc();
        db.track("pinned");
        db.enable("pinned", "@capture_instance = 'newer'");
        db.capture();
        SetupChange retire = new SetupChange.Retire(List.of("pinned"));

        assertThatThrownBy(() -> admin.apply(retire, admin.plan(retire), false))
                .hasMessageContainingAll("INSTANCE_IN_USE", "pin the table to dbo_pinned");
    }

    @Test
    void aLossNeedsTheConfirmationOfThatVeryPlan() {
        db.enableCdc();
        db.enable("Boat");
        db.track("Other");
        db.capture();
        SetupChange prune = new SetupChange.Setup(List.of(TableSetup.of("Other")), JobSettings.NONE, true, true);
        Plan stale = admin.plan(prune);
        String hurt = site.subscribe("boat");

        for (SetupChange change :
                List.of(prune, new SetupChange.DisableTables(List.of("BOAT")), new SetupChange.DisableDatabase())) {
            assertThatThrownBy(() -> admin.apply(change)).hasMessageContainingAll("CONFIRMATION_REQUIRED", hurt);
        }
        assertThatThrownBy(() -> admin.apply(prune, stale, true)).hasMessageContaining("no longer the one confirmed");
        Program unasked = site.cli("disable", "boat");
        assertThat(unasked.awaitExit()).isEqualTo(1);
        assertThat(unasked.err()).contains(hurt, "--yes");
        assertThat(site.instances()).hasSize(2);

        admin.apply(prune, admin.plan(prune), false);
        assertThat(site.instances()).containsExactly("dbo_Other");
    }

    @Test
    void namingTheDefaultsOfACapturedTableChangesNothing() {
        db.enableCdc();
        db.enable("Boat");

        Plan plan = admin.plan(
                enable(new TableSetup("Boat", List.of("*"), List.of(), "DBO_BOAT", "", "Primary", "PK", true, false)));

        assertThat(plan.steps()).isEmpty();
    }

    @Test
    void theArchiveCountsAsASubscriber() {
        db.enableCdc();
        db.track("archived");
        db.capture("INSERT INTO archived VALUES (1, 1)");

        Wait.await("the archive to begin")
                .untilAsserted(() -> assertThat(admin.plan(new SetupChange.DisableTables(List.of("archived")))
                                .steps()
                                .get(0)
                                .hurts())
                        .extracting(KnownSubscriber::name)
                        .containsExactly("archive of dbo.archived"));
    }

    @Test
    void onlyAShorterRetentionIsALoss() {
        admin.apply(enable(TableSetup.of("Boat")));

        admin.apply(SetupChange.jobs(JobSettings.NONE.withRetention(Duration.ofDays(5))));

        assertThatThrownBy(() -> admin.apply(SetupChange.jobs(JobSettings.NONE.withRetention(Duration.ofDays(4)))))
                .hasMessageContainingAll("CONFIRMATION_REQUIRED", "5760 minutes");
        assertThat(admin.describe().jobs().orElseThrow().retention()).isEqualTo(Duration.ofDays(5));
    }

    @Test
    void noAdminConnectionOutlastsItsCommand() {
        admin.apply(enable(TableSetup.of("Boat")));

        Wait.await("the connections to close")
                .until(() -> db.rows("SELECT 1 FROM sys.dm_exec_sessions WHERE program_name = 'tailrace-admin'")
                        .isEmpty());
    }

    @Test
    void afterAStepFailsTheSameChangeDoesTheRest() {
        db.create("Loose", "Id int CONSTRAINT loose_key UNIQUE");
        SetupChange change = enable(
                TableSetup.of("Boat"),
                new TableSetup("Loose", List.of(), List.of(), null, null, null, "loose_key", null, null));

        assertThatThrownBy(() -> admin.apply(change))
                .hasMessageContainingAll("STEP_FAILED", "Step 3 of 3", "dbo.Loose");

        db.run("DROP TABLE Loose");
        db.create("Loose", "Id int NOT NULL CONSTRAINT loose_key UNIQUE");
        assertThat(admin.apply(change).steps()).hasSize(1);
        assertThat(site.instances()).containsExactly("dbo_Boat", "dbo_Loose");
    }

    @Test
    void tablesWhoseDefaultInstanceNamesCollideOrAreTooLongGetTheirOwn() {
        String wide = "w".repeat(120);
        db.run("CREATE SCHEMA dbo_a");
        db.run("CREATE TABLE dbo.a_b (v int)", "CREATE TABLE dbo_a.b (v int)", "CREATE TABLE " + wide + " (v int)");

        admin.apply(enable(TableSetup.of("a_b"), TableSetup.of("dbo_a.b"), TableSetup.of(wide)));

        assertThat(site.instances()).containsExactly("dbo_a_b", "dbo_a_b_v2", "dbo_" + "w".repeat(90) + "_v2");
    }
}
